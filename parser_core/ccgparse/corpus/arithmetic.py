"""Keeps a job to one kind of arithmetic, since another rounds scores differently and changes some parses."""

import os
from collections.abc import Iterator, Set
from contextlib import contextmanager

from ccgparse.base.errors import CcgError
from ccgparse.model.folder import LARGE, LSTM
from ccgparse.taggers.lstm.products import BITS_VARIABLE, LEVELS, SHORTS, fastest_levels

UNIVERSAL = SHORTS.dtype  # every processor can keep to this one


def arithmetic_of(tagger: str) -> str:
    """That of a kind of tagger on this machine's CPU."""
    if tagger == LARGE:
        import torch

        return f"PyTorch on {torch.backends.cpu.get_cpu_capability()}"
    return fastest_levels().dtype if tagger == LSTM else "float32"


def is_universal_asked(tagger: str) -> bool:
    return tagger == LSTM and os.environ.get(BITS_VARIABLE) == "16"


def agreed(recorded: str | None, offered: Set[str]) -> str:
    """One that all the machines can keep to. `recorded` is that of the shards that are finished."""
    wanted = recorded or (min(offered) if len(offered) == 1 else UNIVERSAL)
    if offered == {wanted} or (wanted == UNIVERSAL and offered <= LEVELS.keys()):
        return wanted
    found = " and ".join(sorted(offered))
    if recorded is None:
        raise CcgError(f"the nodes would give unlike results, with {found}: use nodes of one kind")
    advice = f", with {BITS_VARIABLE} unset" if recorded in LEVELS else ""
    raise CcgError(
        f"the job's arithmetic is {recorded}, and here it would be {found}, which changes some parses. "
        f"Resume it on the kind of processor that began it{advice}, or choose another --output"
    )


@contextmanager
def keeping_to(arithmetic: str | None, tagger: str) -> Iterator[None]:
    """Taggers that are loaded in this block use that arithmetic, as do workers that are started in it."""
    before = os.environ.get(BITS_VARIABLE)
    if arithmetic and agreed(arithmetic, {arithmetic_of(tagger)}) == UNIVERSAL:
        os.environ[BITS_VARIABLE] = "16"
    try:
        yield
    finally:
        os.environ.pop(BITS_VARIABLE, None)
        os.environ.update({} if before is None else {BITS_VARIABLE: before})
