"""Training one parse model in a process of its own, so that the peak memory is that of training alone."""

import json
import pickle
import re
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ccgparse.base.errors import CcgError
from ccgparse.base.logs import show_progress
from ccgparse.decoders.forests.model import save_parse_model
from ccgparse.evaluation.analysis import Gold
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.taggers import load_tagger
from ccgparse.training.parse_model.settings import ParseTrainingSettings
from ccgparse.training.parse_model.trainer import train_parse_model

_REHEARSAL_SENTENCES = 50


class TrainingOrder(NamedTuple):
    golds: Sequence[Gold]
    tagger: Path
    settings: ParseTrainingSettings
    output: Path | None  # None for a silent rehearsal


def train_isolated(order: TrainingOrder) -> dict[str, Any]:
    """The model's record of its training, with `peak_megabytes`. Progress goes to standard error."""
    # A rehearsal compiles the kernels, which would otherwise count as training's time and memory.
    _run(order._replace(golds=order.golds[:_REHEARSAL_SENTENCES], output=None))
    record = _run(order)
    if "error" in record:
        raise CcgError(record["error"])
    return record


def _run(order: TrainingOrder) -> dict[str, Any]:
    done = subprocess.run(
        [sys.executable, "-P", "-m", __name__], input=pickle.dumps(order), stdout=subprocess.PIPE
    )
    if done.returncode:
        raise CcgError(f"the process that trains a parse model ended with status {done.returncode}")
    return json.loads(done.stdout)


def _train(order: TrainingOrder) -> dict[str, Any]:
    folder = ModelFolder.open(order.tagger)
    report = show_progress if order.output else lambda line: None
    tagger, tables = load_tagger(folder), load_tables(folder.path)
    model = train_parse_model(order.golds, tagger, tables, folder.pos_tags, order.settings, report)
    if order.output:
        save_parse_model(model, order.output)
    return {**model.training, "peak_megabytes": _peak_megabytes()}


def _peak_megabytes() -> int | None:
    """From Linux's /proc, since `getrusage` would start from the parent's peak."""
    status = Path("/proc/self/status")
    found = status.exists() and re.search(r"VmHWM:\s*(\d+) kB", status.read_text())
    return round(int(found[1]) * 1024 / 1e6) if found else None


if __name__ == "__main__":
    try:
        print(json.dumps(_train(pickle.load(sys.stdin.buffer))))
    except (CcgError, OSError) as error:
        print(json.dumps({"error": str(error)}))
