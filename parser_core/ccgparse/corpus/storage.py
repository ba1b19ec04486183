"""Writes files so that each is either whole or absent, whatever stops the job."""

import contextlib
import json
import os
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

WORK = ".work"


@contextlib.contextmanager
def whole_file(directory: Path, name: str) -> Iterator[BinaryIO]:
    """The file gets its name in the job's directory only when all its bytes are on the disk."""
    path = directory / name
    # A name of its own, since a worker that Ray has given up on may still be writing the same shard.
    partial = directory / WORK / f"{uuid.uuid4().hex}.partial"
    try:
        with partial.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        path.parent.mkdir(exist_ok=True)
        partial.replace(path)
    except OSError as error:
        if error.errno and not error.filename:
            raise OSError(error.errno, os.strerror(error.errno), str(path)) from None
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_json(directory: Path, name: str, value: object) -> None:
    with whole_file(directory, name) as file:
        file.write(json.dumps(value, indent=1).encode() + b"\n")
