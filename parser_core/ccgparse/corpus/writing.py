"""Writes one shard, with its rejects and the receipt that says what it holds."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from typing import BinaryIO

from ccgparse.corpus.job import CorpusJob, Shard
from ccgparse.corpus.storage import WORK, job_file, write_json
from ccgparse.engine.messages import EngineError
from ccgparse.formats import FORMATS
from ccgparse.formats.writer import JSON_LINES, XML
from ccgparse.reading.blocks import Traced
from ccgparse.reading.records import Record

_STATUS = re.compile(rb'\{"status":"(\w+)"')
_to_json = json.JSONEncoder(ensure_ascii=False).encode

# Raised whenever the same input could fall into other shards. See `resuming`.
RECEIPT_VERSION = 2

ParsedBlock = tuple[Traced, list[bytes]]


@dataclass
class Receipt:
    """A shard is finished if it has a receipt, and all the files listed there have their sizes."""

    name: str
    input_bytes: int
    is_last: bool
    files: dict[str, int] = field(default_factory=dict)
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
        elif job.output.format == "json":
            out.writelines(_json_lines(*block) for block in parsed)
        else:
            index = create(f"index/{shard.name}.jsonl")
            out.writelines(FORMATS[job.output.format].stream(_indexing(parsed, index)))
        if rejects := [reject for block in shard.blocks for reject in block.rejects]:
            lines = (json.dumps(reject._asdict()).encode() + b"\n" for reject in rejects)
            create(rejects_name(shard.name)).writelines(lines)
        receipt.files = {name: file.tell() for name, file in files.items()}
        write_json(job.directory, f"{WORK}/{shard.name}.receipt", asdict(receipt))
    return receipt


def _suffix(job: CorpusJob) -> str:
    if job.parquet:
        return "parquet"
    media_type = FORMATS[job.output.format].media_type
    return {"application/json": "jsonl", JSON_LINES: "jsonl", XML: "xml"}.get(media_type, job.output.format)


def _counting(parsed: Iterable[ParsedBlock], receipt: Receipt) -> Iterator[ParsedBlock]:
    statuses: Counter[bytes] = Counter()
    for traced, results in parsed:
        receipt.records += traced.block.records_begun()
        receipt.rejects += len(traced.block.rejects)
        receipt.sentences += len(results)
        receipt.words += traced.words
        statuses.update(found[1] for found in map(_STATUS.match, results) if found)
        if len(results) != len(traced.origins):
            # The engine gives one `error` record for a text that it cannot even split.
            first = next(record for record in traced.block.records if record.line)
            raise EngineError(f"the parser failed on the text that follows {first.file}, line {first.line}")
        yield traced, results
    receipt.statuses = {status.decode(): count for status, count in sorted(statuses.items())}


def _origin(record: Record, string_ids: bool) -> bytes:
    """The start of a JSON object that says where a sentence came from."""
    id = "null" if record.id is None else _to_json(str(record.id) if string_ids else record.id)
    return f'{{"file":{_to_json(record.file)},"line":{record.line},"id":{id}'.encode()


def _origins(traced: Traced, string_ids: bool = False) -> Iterator[bytes]:
    known = {i: _origin(traced.block.records[i], string_ids) for i in set(traced.origins)}
    return map(known.__getitem__, traced.origins)


def _json_lines(traced: Traced, results: list[bytes], *, string_ids: bool = False) -> bytes:
    pairs = zip(_origins(traced, string_ids), results, strict=True)
    return b"".join([b"%b,%b" % (origin, result[1:]) for origin, result in pairs])


def _indexing(parsed: Iterable[ParsedBlock], index: BinaryIO) -> Iterator[list[bytes]]:
    for traced, results in parsed:
        index.writelines(origin + b"}\n" for origin in _origins(traced))
        yield results
