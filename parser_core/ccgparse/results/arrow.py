"""The fields as Arrow types."""

from collections.abc import Collection
from types import NoneType
from typing import TYPE_CHECKING, Any, get_args

from ccgparse.base.errors import InputError
from ccgparse.base.extras import require
from ccgparse.results.fields import is_plain, is_record, keys_of
from ccgparse.results.sentence import DEFAULT_FIELDS, FIELDS, chosen_fields
from ccgparse.results.tree import Tree

if TYPE_CHECKING:
    import pyarrow

_PLAIN = {int: "int32", float: "float64", bool: "bool"}


def arrow_schema(fields: Collection[str] | None = None, *, nbest: int = 1) -> "pyarrow.Schema":
    """The types of what `Sentence.to_dict` gives under these options, even where a column is empty."""
    require("pyarrow", "parquet", "arrow_schema")
    import pyarrow as pa

    def type_of(kind: Any) -> pa.DataType:
        if kind is Tree:  # Arrow has no type that holds itself
            raise InputError("the field 'tree' has no Parquet type: leave it out, or use the json format")
        if is_plain(kind):
            return pa.type_for_alias(_PLAIN.get(kind, "string"))
        if is_record(kind):
            return pa.struct({key: type_of(value) for key, value in keys_of(kind).items()})
        inner = type_of(get_args(kind)[0])
        return inner if NoneType in get_args(kind) else pa.list_(inner)

    names = DEFAULT_FIELDS if fields is None else chosen_fields(fields)
    columns = {name: type_of(FIELDS[name].type) for name in names}
    if nbest > 1:
        columns["alternatives"] = pa.list_(pa.struct(columns))
    return pa.schema(columns)
