"""Writes the files of a job's directory, each whole or not at all."""

import json
import uuid
from contextlib import AbstractContextManager
from pathlib import Path
from typing import BinaryIO

from ccgparse.base.writing import PARTIAL, whole_file

WORK = ".work"


def job_file(directory: Path, name: str) -> AbstractContextManager[BinaryIO]:
    # A name of its own, since a worker that Ray has given up on may still be writing the same shard.
    return whole_file(directory / name, directory / WORK / (uuid.uuid4().hex + PARTIAL))


def write_json(directory: Path, name: str, value: object) -> None:
    with job_file(directory, name) as file:
        file.write(json.dumps(value, indent=1).encode() + b"\n")
