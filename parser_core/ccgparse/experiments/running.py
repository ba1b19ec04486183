"""A whole experiment: from a treebank to results.json, a report and a figure."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ccgparse.base.errors import InputError
from ccgparse.base.writing import write_whole
from ccgparse.evaluation.measures import percent
from ccgparse.experiments.claims import CLAIMS, judge
from ccgparse.experiments.comparisons import Comparisons, Table
from ccgparse.experiments.figure import length_figure
from ccgparse.experiments.folder import FORMAT_VERSION, ExperimentFolder, claimed, digest
from ccgparse.experiments.parse_models import RECIPES, ParseModels
from ccgparse.experiments.parsers import Parsers
from ccgparse.experiments.published import PUBLISHED
from ccgparse.experiments.report import FIGURE, markdown
from ccgparse.experiments.settings import ExperimentSettings
from ccgparse.experiments.taggers import ABLATIONS, TRI_TRAINED, Taggers
from ccgparse.experiments.treebank import SPLITS, Treebank, open_treebank
from ccgparse.taggers.torch_device import torch_device
from ccgparse.training.tritraining.raw_text import sample_sentences
from ccgparse.training.vectors import read_vectors

REPORT = "report.md"


def run_experiment(
    data: Sequence[Path],
    dev: Sequence[Path],
    test: Sequence[Path],
    output: Path,
    settings: ExperimentSettings,
    report: Callable[[str], None],
) -> None:
    """Do whatever `output` does not hold yet, and write the results there."""
    torch_device(settings.device)
    with claimed(output, report) as folder:
        binding = _checked(settings, folder)
        treebank = open_treebank(data, dev, test, folder)
        folder.settle(binding)
        results = _measure(folder, treebank, settings)
        write_whole(output / "results.json", json.dumps(results, indent=1) + "\n")
        write_whole(output / FIGURE, length_figure(results["tables"]["lengths"]["rows"]))
        write_whole(output / REPORT, markdown(results))


def _checked(settings: ExperimentSettings, folder: ExperimentFolder) -> dict[str, Any]:
    """What the folder's steps depend on. Files are tried first, so that it is never bound to a bad one."""
    vectors = settings.vectors
    if vectors and not folder.is_settled("--vectors"):
        read_vectors(vectors)
    binding = {
        "--epochs": settings.epochs,
        "--vectors": digest([Path(vectors)]) if vectors and Path(vectors).is_file() else vectors,
        "--parser-sentences": settings.parser_sentences,
    }
    if not settings.raw:  # it may be added in a later run
        return binding
    for path in () if folder.is_settled("--raw") else settings.raw:
        if not sample_sentences(path, settings.raw_words):
            raise InputError(f"{path} gives no sentence of 2 to 60 words")
    return binding | {
        "--raw": digest(settings.raw),
        "--raw-words": settings.raw_words,
        "--gold-copies": settings.gold_copies,
    }


def _measure(folder: ExperimentFolder, treebank: Treebank, settings: ExperimentSettings) -> dict[str, Any]:
    taggers = Taggers(folder, treebank, settings)
    models = ParseModels(folder, treebank, taggers, settings.parser_sentences)
    lstms = ["lstm", TRI_TRAINED] if settings.raw else ["lstm"]
    training = {name: taggers[name].record for name in ("maxent", *ABLATIONS, *lstms)}
    tables = Comparisons(treebank, Parsers(folder, treebank, taggers, models), bool(settings.raw)).tables()
    return {
        "format_version": FORMAT_VERSION,
        "settings": {k: v for k, v in asdict(settings).items() if k not in ("raw", "vectors")},
        "data": {split: _size(treebank.words(split)) for split in SPLITS},
        "taggers": training,
        "parse_models": {name: models.record(name) for name in RECIPES},
        "tagger_weights": {name: models.combined_with(name).tagger_weight for name in lstms},
        "tables": {name: _figures(table, PUBLISHED.get(name, {})) for name, table in tables.items()},
        "claims": [row for claim in CLAIMS if (row := judge(claim, tables))],
    }


def _size(sentences: Sequence[Sequence[str]]) -> dict[str, int]:
    return {"sentences": len(sentences), "words": sum(map(len, sentences))}


def _figures(table: Table, published: Mapping[str, Mapping[str, float]]) -> dict[str, Any]:
    rows: dict[str, dict[str, Any]] = {name: {} for name in table.rows}
    for name, row in table.rows.items():
        for column, share in row.items():
            part, whole = share.sum(axis=0).tolist()
            theirs = published.get(name, {}).get(column)
            rows[name][column] = {"ours": percent(part, whole), "out_of": whole, "published": theirs}
    return {"title": table.title, "rows": rows}
