"""A job's output directory: claiming it, finding what is finished, and closing the job."""

import json
import shutil
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

from ccgparse.base.errors import InputError
from ccgparse.base.files import ENCODING
from ccgparse.base.platforms import try_to_lock
from ccgparse.base.writing import PARTIAL, check_folder
from ccgparse.corpus.job import shard_name
from ccgparse.corpus.manifest import difference
from ccgparse.corpus.storage import WORK, job_file, write_json
from ccgparse.corpus.writing import Receipt, rejects_name

MANIFEST = "manifest.json"
REJECTS = "rejects.jsonl"
_COUNTS = ("records", "rejects", "sentences", "words")


@contextmanager
def claimed(directory: Path, description: dict[str, Any]) -> Iterator[None]:
    """Begin a job in a new or empty directory, or resume the same one there, and keep others out."""
    check_folder(directory, MANIFEST, own=[WORK])
    (directory / WORK).mkdir(parents=True, exist_ok=True)
    with (directory / WORK / "lock").open("wb") as lock:
        if not try_to_lock(lock.fileno()):
            raise InputError(f"another job is writing to {directory}")
        if (directory / MANIFEST).exists():
            _check_same_job(directory, description)
        else:  # receipts left by a job whose files were deleted
            _remove(directory, "*.receipt")
        _remove(directory, f"*{PARTIAL}")
        write_json(directory, MANIFEST, {"complete": False} | description)
        yield


def _remove(directory: Path, pattern: str) -> None:
    for path in (directory / WORK).glob(pattern):
        path.unlink(missing_ok=True)


def _check_same_job(directory: Path, description: dict[str, Any]) -> None:
    try:
        reason = difference(json.loads((directory / MANIFEST).read_text(ENCODING)), description)
    except (ValueError, KeyError, TypeError):
        reason = f"its {MANIFEST} is damaged, or is not a corpus job's"
    if reason:
        raise InputError(
            f"cannot resume the job in {directory}: {reason}. For a new job, choose another --output"
        )


def finished_shards(directory: Path) -> dict[str, Receipt]:
    finished = {}
    for path in (directory / WORK).glob("*.receipt"):
        with suppress(FileNotFoundError, ValueError, TypeError):
            receipt = Receipt(**json.loads(path.read_bytes()))
            if all((directory / name).stat().st_size == size for name, size in receipt.files.items()):
                finished[receipt.name] = receipt
    return finished


def is_finished(group: int, finished: Mapping[str, Receipt]) -> bool:
    receipts = (finished.get(shard_name(group, number)) for number in count())
    return next(receipt for receipt in receipts if receipt is None or receipt.is_last) is not None


def complete(directory: Path, description: dict[str, Any], finished: Mapping[str, Receipt]) -> dict[str, Any]:
    """Gather the rejects, mark the manifest complete, and return the job's counts."""
    receipts = [finished[name] for name in sorted(finished)]
    with job_file(directory, REJECTS) as out:
        for receipt in receipts:
            if receipt.rejects:
                with (directory / rejects_name(receipt.name)).open("rb") as part:
                    shutil.copyfileobj(part, out)
    counts: dict[str, Any] = {key: sum(getattr(receipt, key) for receipt in receipts) for key in _COUNTS}
    counts["statuses"] = dict(sum((Counter(receipt.statuses) for receipt in receipts), Counter()))
    shards = [
        {"file": next(iter(receipt.files))} | {key: getattr(receipt, key) for key in _COUNTS}
        for receipt in receipts
    ]
    write_json(directory, MANIFEST, {"complete": True} | description | {"counts": counts, "shards": shards})
    _remove(directory, f"*{PARTIAL}")
    return counts
