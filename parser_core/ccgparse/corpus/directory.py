"""A job's output directory: claiming it, finding what is finished, and closing the job."""

import json
import mmap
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
from ccgparse.corpus.inputs import file_digest
from ccgparse.corpus.job import shard_name
from ccgparse.corpus.manifest import difference
from ccgparse.corpus.storage import WORK, job_file, write_json
from ccgparse.corpus.writing import Receipt, rejects_name
from ccgparse.reading.file_types import FILE_TYPES, UNREADABLE

MANIFEST = "manifest.json"
REJECTS = "rejects.jsonl"
_SECTOR = 512
_COUNTS = ("records", "rejects", "sentences", "words")


def begun_types(directory: Path) -> dict[str, str]:
    """The type of each input of the job that is there. A damaged manifest is left for `claimed` to name."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        inputs = json.loads((directory / MANIFEST).read_text(ENCODING))["inputs"]
        return {one["file"]: one["type"] for one in inputs if one["type"] in (*FILE_TYPES, UNREADABLE)}
    return {}


@contextmanager
def claimed(directory: Path, description: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """Take a new or empty directory, or one with the same job, and keep others out.

    Gives the manifest that was there, or an empty one.
    """
    check_folder(directory, MANIFEST, own=[WORK])
    (directory / WORK).mkdir(parents=True, exist_ok=True)
    with (directory / WORK / "lock").open("ab") as lock:
        if not try_to_lock(lock.fileno()):
            raise InputError(f"another job is writing to {directory}")
        earlier = _same_job(directory, description) if (directory / MANIFEST).exists() else {}
        if not earlier:  # receipts left by a job whose files were deleted
            _remove(directory, "*.receipt")
        _remove(directory, f"*{PARTIAL}")
        yield earlier


def _remove(directory: Path, pattern: str) -> None:
    for path in (directory / WORK).glob(pattern):
        path.unlink(missing_ok=True)


def _same_job(directory: Path, description: dict[str, Any]) -> dict[str, Any]:
    try:
        reason = difference(earlier := json.loads((directory / MANIFEST).read_text(ENCODING)), description)
    except (ValueError, KeyError, TypeError):
        reason = f"its {MANIFEST} is damaged, or is not a corpus job's"
    if reason:
        raise InputError(
            f"cannot resume the job in {directory}: {reason}. For a new job, choose another --output"
        )
    return earlier


def finished_shards(directory: Path, *, reads_files: bool) -> dict[str, Receipt]:
    """Those whose files have the sizes in their receipts and, with `reads_files`, the contents."""
    finished = {}
    for path in (directory / WORK).glob("*.receipt"):
        with suppress(FileNotFoundError, ValueError, TypeError):
            receipt = Receipt(**json.loads(path.read_bytes()))
            if all(
                (directory / name).stat().st_size == size
                and not (size and reads_files and _is_damaged(directory / name, receipt.digests.get(name)))
                for name, size in receipt.files.items()
            ):
                finished[receipt.name] = receipt
    return finished


def _is_damaged(path: Path, digest: str | None) -> bool:
    if digest:
        return file_digest(path) != digest
    # Receipts before version 3 have no digests. A crash leaves zeros, in whole sectors or up to the end.
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        return data[-1] == 0 or data.find(bytes(_SECTOR)) >= 0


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
