"""What a job's output depends on, and why an earlier job cannot be resumed."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import Any

from ccgparse.corpus.inputs import InputFile, file_digest
from ccgparse.corpus.job import CorpusJob
from ccgparse.decoders.forests.model import parse_model_path
from ccgparse.decoders.options import SearchOptions
from ccgparse.model.folder import ModelFolder

FORMAT_VERSION = 2
# What release 0.1.0 did, and did not write down.
_LATER_SETTINGS = {"encoding": "utf-8", "abbreviations": [], "line_breaks": False}
_MODEL_SUFFIXES = (".json", ".npy", ".safetensors", ".xz")
# Models, with their folder and the last release that held each.
_ONCE_SHIPPED = {
    "en-1.0.0": "models/en in release 0.1.0",
    "en-2.0.0": "models/en in release 0.2.0",
    "en-large-1.0.0": "models/en-large in release 0.2.0",
}


def model_digest(folder: Path, decoder: str) -> str:
    """The same for the same model anywhere, whatever notes and unused parse models lie beside it."""
    own = parse_model_path(folder, decoder)
    paths = sorted(
        path
        for path in folder.rglob("*")
        if path == own or (path.suffix in _MODEL_SUFFIXES and path.parent != own.parent)
    )
    listing = [(path.relative_to(folder).as_posix(), file_digest(path)) for path in paths]
    return hashlib.sha256(json.dumps(listing).encode()).hexdigest()


def describe(job: CorpusJob, files: Sequence[InputFile], model: ModelFolder, tagger: str) -> dict[str, Any]:
    """What the job is. All but the version of ccgparse must be the same for it to resume."""
    settings = job.reading._asdict() | job.output._asdict()
    settings |= asdict(settings.pop("search") or SearchOptions())
    settings |= settings.pop("splitting")._asdict()
    settings["abbreviations"] = sorted(settings["abbreviations"])
    del settings["rank"], settings["tagging_effort"]  # no job sets these
    del settings["as_ud"]  # it follows from the format
    if job.parquet:
        settings["format"] = "parquet"
    return {
        "format_version": FORMAT_VERSION,
        "ccgparse": version("ccgparse"),
        "model": {"name": model.name, "sha256": model_digest(model.path, job.output.decoder)},
        "settings": settings | {"shard_size": job.shard_size, "device": tagger},
        "inputs": [
            {"file": file.name, "type": file.type, "bytes": file.size, "sha256": file_digest(file.path)}
            for file in files
        ],
    }


def difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    """The first thing that would give a resumed job other records."""
    if old["format_version"] not in range(1, FORMAT_VERSION + 1):
        return f"its manifest has format version {old['format_version']}, and the newest is {FORMAT_VERSION}"
    for key in old["settings"] | new["settings"]:
        before, now = (json.dumps(side["settings"].get(key, _LATER_SETTINGS.get(key))) for side in (old, new))
        # Version 1 wrote cuda wherever there was a driver, even if the CPU did the tagging.
        if before != now and (old["format_version"], key, before) != (1, "device", '"cuda"'):
            return f"its setting {key} was {before}, and is now {now}"
    # After the settings, since another decoder changes the model's digest too.
    if old["model"] != new["model"]:
        before, now = (f"{side['model']['name']} ({side['model']['sha256'][:12]})" for side in (old, new))
        place = _ONCE_SHIPPED.get(old["model"]["name"])
        where = f", which is {place} (see CHANGELOG.md)" if place else ""
        advice = f"To resume it, give --model that model's folder{where}"
        return f"it was begun with the model {before}, and this is {now}. {advice}"
    return _input_difference(*({entry["file"]: entry for entry in side["inputs"]} for side in (old, new)))


def _input_difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for name in old | new:
        if name not in new:
            return f"its input {name} is not given now"
        if name not in old:
            return f"{name} was not among its inputs"
        if old[name]["type"] != new[name]["type"]:
            return f"its input {name} was read as {old[name]['type']}, and now as {new[name]['type']}"
        if old[name] != new[name]:
            return f"its input {name} has changed"
    return None if list(old) == list(new) else "its inputs were given in another order"
