"""Keeps the shards of an earlier release for as long as they end where today's would.

A shard may end at a sentence break or after a rejected paragraph, and releases differ on those.
"""

from collections.abc import Mapping, Sequence

from ccgparse.corpus.inputs import InputFile
from ccgparse.corpus.job import CorpusJob, Shard, read_shards, shard_name
from ccgparse.corpus.storage import WORK
from ccgparse.corpus.writing import RECEIPT_VERSION, Receipt
from ccgparse.reading.blocks import trace


def drop_misfits(
    job: CorpusJob, group: int, files: Sequence[InputFile], finished: dict[str, Receipt]
) -> None:
    """Delete an unfinished group's older shards, from the first that does not fit."""
    prefix = shard_name(group, 0).rpartition("-")[0]
    older = {
        name: receipt
        for name, receipt in finished.items()
        if name.startswith(prefix) and receipt.format_version < RECEIPT_VERSION
    }
    for name in _misfits(job, group, files, older):
        for path in f"{WORK}/{name}.receipt", *finished.pop(name).files:
            (job.directory / path).unlink(missing_ok=True)


def _misfits(
    job: CorpusJob, group: int, files: Sequence[InputFile], older: Mapping[str, Receipt]
) -> list[str]:
    """The last first, so that a job which is stopped meanwhile finds the same fault again."""
    unchecked, is_anchored = dict(older), True
    for shard in read_shards(job, group, files, ()) if older else ():
        receipt = unchecked.get(shard.name)
        if receipt and not _fits(job, shard, receipt, is_anchored):
            break
        unchecked.pop(shard.name, None)
        is_anchored = bool(receipt)
        if not unchecked:
            break
    return sorted(unchecked, reverse=True)


def _fits(job: CorpusJob, shard: Shard, receipt: Receipt, is_anchored: bool) -> bool:
    """`is_anchored` says that it is known to begin where the older one did."""
    records = sum(block.records_begun() for block in shard.blocks)
    rejects = sum(len(block.rejects) for block in shard.blocks)
    if (records, rejects, shard.is_last) != (receipt.records, receipt.rejects, receipt.is_last):
        return False
    last = shard.blocks[-1].records[-1:]
    ends_a_paragraph = bool(last) and (last[0].text.isspace() or last[0].text.endswith("\n\n"))
    if job.reading.input != "text" or (is_anchored and ends_a_paragraph):
        return True
    traced = [trace(block, job.reading) for block in shard.blocks]
    return (receipt.words, receipt.sentences) == (
        sum(t.words for t in traced),
        sum(len(t.origins) for t in traced),
    )
