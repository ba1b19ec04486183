"""Takes a job from wherever it stands to its finished manifest."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, Protocol

from ccgparse.base.errors import CcgError, InputError
from ccgparse.corpus.arithmetic import agreed
from ccgparse.corpus.directory import MANIFEST, claimed, complete, finished_shards, is_finished
from ccgparse.corpus.inputs import InputFile, group_files
from ccgparse.corpus.job import CorpusJob
from ccgparse.corpus.manifest import describe
from ccgparse.corpus.progress import Progress
from ccgparse.corpus.resuming import drop_misfits
from ccgparse.corpus.storage import write_json
from ccgparse.corpus.writing import RECEIPT_VERSION, Receipt
from ccgparse.model.folder import ModelFolder


class Runner(Protocol):
    @property
    def model(self) -> ModelFolder: ...

    @property
    def tagger(self) -> str:
        """`cpu` or `cuda`, whose scores differ slightly."""

    def arithmetics(self) -> set[str]:
        """Those that its machines' CPUs would use."""

    def run(
        self, job: CorpusJob, groups: Mapping[int, Sequence[InputFile]], skip: set[str]
    ) -> Iterator[Receipt]:
        """Write the groups' shards but those to skip, in any order."""


def run_job(job: CorpusJob, files: Sequence[InputFile], runner: Runner) -> dict[str, Any]:
    """Returns the manifest's counts."""
    description = describe(job, files, runner.model, runner.tagger)
    groups = group_files(files, job.shard_size)
    with claimed(job.directory, description) as earlier:
        finished = finished_shards(job.directory, reads_files=True)
        left = {number: group for number, group in enumerate(groups) if not is_finished(number, finished)}
        arithmetic = earlier.get("arithmetic") if finished else None
        if left and runner.tagger == "cpu":
            arithmetic = agreed(arithmetic, runner.arithmetics())
        releases = _other_releases(earlier, description) if finished else []
        job = replace(job, arithmetic=arithmetic)
        description |= {"arithmetic": arithmetic, "earlier_releases": releases}
        write_json(job.directory, MANIFEST, {"complete": False} | description)
        for number in left if any(one.format_version < RECEIPT_VERSION for one in finished.values()) else ():
            drop_misfits(job, number, left[number], finished)
        if finished:
            print(f"ccgparse: resuming; finished shards: {len(finished):,}", file=sys.stderr)
        if left and releases:
            older = f"the shards of ccgparse {' and '.join(releases)} are kept"
            print(f"ccgparse: {older}, and the rest may differ from what it would give", file=sys.stderr)
        if left:
            with closing(Progress(sum(file.size for file in files), finished.values())) as progress:
                for receipt in runner.run(job, left, set(finished)):
                    progress.add(receipt)
        for file in files:
            if not file.is_unchanged():
                raise InputError(f"{file.path} changed while the job ran: begin again with another --output")
        finished = finished_shards(job.directory, reads_files=False)
        if not all(is_finished(number, finished) for number in left):
            raise CcgError(f"shards are missing from {job.directory}: run the command again to make them")
        return complete(job.directory, description, finished)


def _other_releases(earlier: dict[str, Any], description: dict[str, Any]) -> list[str]:
    """Those that ran the job before. Their taggers may round differently, even in the same arithmetic."""
    is_same = all(earlier.get(key) == description[key] for key in ("format_version", "ccgparse"))
    return [*earlier.get("earlier_releases", ()), *([] if is_same else [str(earlier.get("ccgparse"))])]
