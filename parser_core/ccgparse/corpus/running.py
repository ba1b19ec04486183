"""Takes a job from wherever it stands to its finished manifest."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from typing import Any, Protocol

from ccgparse.base.errors import CcgError, InputError
from ccgparse.corpus.directory import claimed, complete, finished_shards, is_finished
from ccgparse.corpus.inputs import InputFile, group_files
from ccgparse.corpus.job import CorpusJob
from ccgparse.corpus.manifest import describe
from ccgparse.corpus.progress import Progress
from ccgparse.corpus.resuming import drop_misfits
from ccgparse.corpus.writing import RECEIPT_VERSION, Receipt
from ccgparse.model.folder import ModelFolder


class Runner(Protocol):
    @property
    def model(self) -> ModelFolder: ...

    @property
    def tagger(self) -> str:
        """`cpu` or `cuda`, whose scores differ slightly."""

    def run(
        self, job: CorpusJob, groups: Mapping[int, Sequence[InputFile]], skip: set[str]
    ) -> Iterator[Receipt]:
        """Write the groups' shards but those to skip, in any order."""


def run_job(job: CorpusJob, files: Sequence[InputFile], runner: Runner) -> dict[str, Any]:
    """Returns the manifest's counts."""
    description = describe(job, files, runner.model, runner.tagger)
    groups = group_files(files, job.shard_size)
    with claimed(job.directory, description):
        finished = finished_shards(job.directory)
        left = {number: group for number, group in enumerate(groups) if not is_finished(number, finished)}
        for number in left if any(one.format_version < RECEIPT_VERSION for one in finished.values()) else ():
            drop_misfits(job, number, left[number], finished)
        if finished:
            print(f"ccgparse: resuming; finished shards: {len(finished):,}", file=sys.stderr)
        if left:
            with closing(Progress(sum(file.size for file in files), finished.values())) as progress:
                for receipt in runner.run(job, left, set(finished)):
                    progress.add(receipt)
        for file in files:
            if not file.is_unchanged():
                raise InputError(f"{file.path} changed while the job ran: begin again with another --output")
        finished = finished_shards(job.directory)
        if not all(is_finished(number, finished) for number in left):
            raise CcgError(f"shards are missing from {job.directory}: run the command again to make them")
        return complete(job.directory, description, finished)
