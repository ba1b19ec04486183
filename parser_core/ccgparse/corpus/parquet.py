"""The JSON format's records as Parquet, with the same columns in every shard."""

from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet

from ccgparse.base.errors import InputError
from ccgparse.formats import DEFAULT_FIELDS
from ccgparse.pipeline.options import Output

# A row group is held in memory until it is written.
_ROW_GROUP_BYTES = 8 << 20
_STRINGS = pa.list_(pa.string())
_ORIGIN = {"file": pa.string(), "line": pa.int64(), "id": pa.string()}
_DEPENDENCY = {
    "head": pa.int32(),
    "category": pa.string(),
    "slot": pa.int32(),
    "argument": pa.int32(),
    "long_range": pa.bool_(),
}
_NUMBERS = pa.list_(pa.int32())
_RELATION = {
    "type": pa.string(),
    "head": pa.int32(),
    "dependent": pa.int32(),
    "subtype": pa.string(),
    "marker": pa.int32(),
}
_ARGUMENT = {
    "role": pa.string(),
    **dict.fromkeys(["head", "start", "end"], pa.int32()),
    "offsets": _NUMBERS,
    "preposition": pa.string(),
}
_PREDICATE = {
    "verb": pa.int32(),
    "lemma": pa.string(),
    "negated": pa.bool_(),
    "modal": pa.string(),
    "arguments": pa.list_(pa.struct(_ARGUMENT)),
}
_CLAUSE = {"box": pa.string(), "operator": pa.string(), "arguments": _STRINGS, "words": _NUMBERS}
_COLUMNS = {
    "status": pa.string(),
    "reason": pa.string(),
    "words": _STRINGS,
    "offsets": pa.list_(pa.list_(pa.int32())),
    "pos": _STRINGS,
    "lemmas": _STRINGS,
    "entities": pa.list_(pa.struct({"label": pa.string(), "start": pa.int32(), "end": pa.int32()})),
    "categories": _STRINGS,
    "root": pa.string(),
    "score": pa.float64(),
    "dependencies": pa.list_(pa.struct(_DEPENDENCY)),
    "multitags": pa.list_(pa.list_(pa.struct({"category": pa.string(), "probability": pa.float64()}))),
    "relations": pa.list_(pa.struct(_RELATION)),
    "predicates": pa.list_(pa.struct(_PREDICATE)),
    "drs": pa.struct({"partial": pa.bool_(), "reason": pa.string(), "clauses": pa.list_(pa.struct(_CLAUSE))}),
}


def schema_of(output: Output) -> pa.Schema:
    fields = output.fields or DEFAULT_FIELDS
    for field in fields:
        if field not in _COLUMNS:
            raise InputError(f"the field {field!r} has no Parquet type: leave it out, or use --format json")
    columns = {name: type for name, type in _COLUMNS.items() if name in fields}
    if output.nbest > 1:
        columns["alternatives"] = pa.list_(pa.struct(columns))
    return pa.schema(_ORIGIN | columns)


def write_parquet(file: BinaryIO, output: Output, json_lines: Iterable[bytes]) -> None:
    schema = schema_of(output)
    parsing = pyarrow.json.ParseOptions(explicit_schema=schema, unexpected_field_behavior="error")
    with pyarrow.parquet.ParquetWriter(file, schema, compression="zstd") as writer:
        tables: list[pa.Table] = []
        size = 0
        for data in filter(None, json_lines):
            reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(data) + 1)
            tables.append(pyarrow.json.read_json(pa.BufferReader(data), reading, parsing))
            size += tables[-1].nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.concat_tables(tables))
                tables, size = [], 0
        if tables:
            writer.write_table(pa.concat_tables(tables))
