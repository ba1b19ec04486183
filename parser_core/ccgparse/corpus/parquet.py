"""The JSON format's records as Parquet, with the same columns in every shard."""

from collections.abc import Iterable
from typing import BinaryIO

import pyarrow as pa
import pyarrow.json
import pyarrow.parquet

from ccgparse.pipeline.options import Output
from ccgparse.results.arrow import arrow_schema

# A row group is held in memory until it is written.
_ROW_GROUP_BYTES = 8 << 20
_ORIGIN = {"file": pa.string(), "line": pa.int64(), "id": pa.string()}


def schema_of(output: Output) -> pa.Schema:
    return pa.schema([*_ORIGIN.items(), *arrow_schema(output.fields, nbest=output.nbest)])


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
