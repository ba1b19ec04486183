"""The results as pydantic models, which only the OpenAPI document uses. `Sentence` describes each field."""

from functools import cache
from inspect import getdoc
from types import NoneType
from typing import Any, ForwardRef, NotRequired, Optional, get_args, get_origin

from pydantic import ConfigDict, Field, create_model

from ccgparse.results.fields import is_record, keys_of
from ccgparse.results.sentence import FIELDS

_OPTIONAL = Field(default_factory=NoneType)  # unlike a default, a factory does not show in the document


def _with_models(kind: Any, within: Any = None) -> Any:
    """The same type, with a model for each record in it. Pydantic would take a named tuple for an array."""
    if is_record(kind):
        return ForwardRef(kind.__name__) if kind is within else _model_of(kind)
    parts = tuple(_with_models(part, within) for part in get_args(kind))
    if NoneType in parts:
        return Optional[parts[0]]  # noqa: UP045, since a forward reference has no `|`
    return get_origin(kind)[parts] if parts else kind


@cache
def _model_of(record: type) -> Any:
    keys: dict[str, Any] = {
        key: (_with_models(get_args(kind)[0], record), _OPTIONAL)
        if get_origin(kind) is NotRequired
        else (_with_models(kind, record), ...)
        for key, kind in keys_of(record).items()
    }
    return create_model(record.__name__, __doc__=getdoc(record), **keys)


_KEYS: dict[str, Any] = {
    **{name: (_with_models(one.type), Field(description=one.description)) for name, one in FIELDS.items()},
    "alternatives": ("list[Sentence]", Field(description="The next best parses, if `nbest` is above 1.")),
}
Sentence: Any = create_model(
    "Sentence",
    __doc__="Has the keys that `fields` chose, whatever its status.",
    __config__=ConfigDict(json_schema_extra=lambda schema: schema.pop("required", None)),
    **_KEYS,
)
