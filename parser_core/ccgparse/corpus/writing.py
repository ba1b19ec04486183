"""Writes one shard, with its rejects and the receipt that says what it holds."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import BinaryIO

from ccgparse.corpus.inputs import file_digest
from ccgparse.corpus.job import CorpusJob, Shard
from ccgparse.corpus.storage import WORK, job_file, write_json
from ccgparse.formats import FORMATS
from ccgparse.formats.writer import CSV, JSON_LINES, XML
from ccgparse.reading.blocks import Traced
from ccgparse.reading.origins import ORIGIN_WRITERS, index_lines, with_origins

_STATUS = re.compile(rb'\{"status":"(\w+)"')

# Raised whenever the same input could fall into other shards. See `resuming`.
RECEIPT_VERSION = 3

ParsedBlock = tuple[Traced, list[bytes]]


@dataclass
class Receipt:
    """A shard is finished if it has a receipt, and the files listed there have their sizes and digests."""

    name: str
    input_bytes: int
    is_last: bool
    files: dict[str, int] = field(default_factory=dict)
    digests: dict[str, str] = field(default_factory=dict)  # SHA-256
    records: int = 0
    rejects: int = 0
    sentences: int = 0
    words: int = 0
    statuses: dict[str, int] = field(default_factory=dict)  # only where the output has them as JSON
    format_version: int = 1  # see RECEIPT_VERSION


def rejects_name(shard: str) -> str:
    return f"{WORK}/{shard}.rejects"


def write_shard(job: CorpusJob, shard: Shard, parsed: Iterable[ParsedBlock]) -> Receipt:
    receipt = Receipt(shard.name, shard.input_bytes, shard.is_last, format_version=RECEIPT_VERSION)
    files: dict[str, BinaryIO] = {}
    with ExitStack() as stack:

        def create(name: str) -> BinaryIO:
            files[name] = stack.enter_context(job_file(job.directory, name))
            return files[name]

        # Created first, the shard gets its name last.
        out = create(f"shards/{shard.name}.{_suffix(job)}")
        parsed = _counting(parsed, receipt)
        if job.parquet:
            from ccgparse.corpus.parquet import write_parquet

            write_parquet(out, job.output, (_json_lines(*block, string_ids=True) for block in parsed))
        else:
            format = job.output.format
            index = None if format in ORIGIN_WRITERS else create(f"index/{shard.name}.jsonl")
            out.writelines(FORMATS[format].stream(_placed(format, parsed, index)))
        if rejects := [reject for block in shard.blocks for reject in block.rejects]:
            lines = (json.dumps(reject._asdict()).encode() + b"\n" for reject in rejects)
            create(rejects_name(shard.name)).writelines(lines)
        for name, file in files.items():
            file.flush()
            receipt.files[name], receipt.digests[name] = file.tell(), file_digest(Path(file.name))
        write_json(job.directory, f"{WORK}/{shard.name}.receipt", asdict(receipt))
    return receipt


def _suffix(job: CorpusJob) -> str:
    if job.parquet:
        return "parquet"
    if job.output.format == "ud":
        return "conllu"
    media_type = FORMATS[job.output.format].media_type
    return {"application/json": "jsonl", JSON_LINES: "jsonl", XML: "xml", CSV: "csv"}.get(
        media_type, job.output.format
    )


def _counting(parsed: Iterable[ParsedBlock], receipt: Receipt) -> Iterator[ParsedBlock]:
    statuses: Counter[bytes] = Counter()
    for traced, results in parsed:
        receipt.records += traced.block.records_begun()
        receipt.rejects += len(traced.block.rejects)
        receipt.sentences += len(results)
        receipt.words += traced.words
        statuses.update(found[1] for found in map(_STATUS.match, results) if found)
        yield traced, results
    receipt.statuses = {status.decode(): count for status, count in sorted(statuses.items())}


def _json_lines(traced: Traced, results: list[bytes], *, string_ids: bool = False) -> bytes:
    origins = traced.origins
    if string_ids:
        origins = [one._replace(id=str(one.id)) if isinstance(one.id, int) else one for one in origins]
    return b"".join(with_origins("json", origins, results))


def _placed(format: str, parsed: Iterable[ParsedBlock], index: BinaryIO | None) -> Iterator[list[bytes]]:
    """The results, with their origins in them or in the index."""
    for traced, results in parsed:
        if index:
            index.writelines(index_lines(traced.origins, results))
        yield results if index else with_origins(format, traced.origins, results)
