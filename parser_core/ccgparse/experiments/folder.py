"""An experiment's folder, which keeps every finished step so that a stopped run can go on."""

import hashlib
import json
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ccgparse.base.errors import InputError, ModelError, check_format
from ccgparse.base.files import ENCODING
from ccgparse.base.platforms import require_posix, try_to_lock
from ccgparse.base.writing import check_folder, write_whole

FORMAT_VERSION = 1
MANIFEST = "experiment.json"


class ExperimentFolder:
    def __init__(self, path: Path, report: Callable[[str], None]) -> None:
        self.path = path
        self.report = report
        if (path / MANIFEST).exists():
            manifest = _read(path / MANIFEST)
            check_format(f"the experiment in {path}", manifest.get("format_version"), FORMAT_VERSION)
            if not isinstance(manifest.get("settings"), dict):
                raise ModelError(f"{path / MANIFEST} is damaged: it has no settings")
            self._settings: dict[str, Any] = manifest["settings"]
        else:
            self._settings = {}

    def is_settled(self, name: str) -> bool:
        return name in self._settings

    def settle(self, settings: dict[str, Any]) -> None:
        """Record what the steps depend on, and refuse whatever differs from an earlier record."""
        for name, value in settings.items():
            if self._settings.get(name, value) != value:
                raise InputError(
                    f"{self.path} holds an experiment with other {name}: give the same, or another --output"
                )
        self._settings |= settings
        manifest = {"format_version": FORMAT_VERSION, "settings": self._settings}
        write_whole(self.path / MANIFEST, json.dumps(manifest, indent=1) + "\n")

    def step(self, name: str, work: Callable[[], dict[str, Any]]) -> dict[str, Any]:
        """The result of `work` as JSON holds it. It runs only if none is kept."""
        file = self.path / "steps" / f"{name}.json"
        if not file.exists():
            self.report(name)
            write_whole(file, json.dumps(work()))
        return _read(file)


@contextmanager
def claimed(path: Path, report: Callable[[str], None]) -> Iterator[ExperimentFolder]:
    """Open a new folder or an earlier run's, and keep other runs out."""
    require_posix("an experiment")
    check_folder(path, MANIFEST)
    path.mkdir(parents=True, exist_ok=True)
    lock = os.open(path, os.O_RDONLY)
    try:
        if not try_to_lock(lock):
            raise InputError(f"another experiment is running in {path}")
        yield ExperimentFolder(path, report)
    finally:
        os.close(lock)


def digest(files: Iterable[Path]) -> str:
    """A fingerprint of the files' contents, whatever their names."""
    total = hashlib.sha256()
    for path in files:
        with path.open("rb") as file:
            total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()


def _read(path: Path) -> dict[str, Any]:
    try:
        content = json.loads(path.read_text(ENCODING))
    except ValueError as error:
        raise ModelError(f"{path} is damaged: {error}") from None
    if not isinstance(content, dict):
        raise ModelError(f"{path} is damaged: it holds no JSON object")
    return content
