"""Rebuild the shipped English model from the open data that its card lists.

    python models/en/recipe.py DATA WORK OUTPUT

DATA holds treebanks/, ud/ and text/ as the card describes. WORK keeps every step's results, so a run
that is stopped goes on where it was. It needs the `teacher` extra, and the spaCy pipelines
en_core_web_trf and en_core_web_lg.
"""

import argparse
from collections import defaultdict
from pathlib import Path

from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank

TREEBANKS = ("masc", "gum", "craft")
# None of these MASC documents is in the raw text, which shares a source with several others.
HELD_OUT = ("110CYL", "Article247", "NapierDianne", "lw1", "pmed")
DEV_EVERY = 12  # of GUM's documents


def prepare(data: Path, work: Path) -> None:
    """Convert the treebanks and split off the development and held-out documents."""
    entries: dict[str, list[str]] = defaultdict(list)
    for treebank in TREEBANKS:
        coverage, documents = Coverage(), dict[str, int]()
        for name, derivation in convert_treebank(data / "treebanks" / f"{treebank}.ptb.xz", coverage):
            number = documents.setdefault(name.rpartition(".")[0], len(documents))
            part = treebank
            if treebank == "masc" and name.startswith(HELD_OUT):
                part = "masc-held-out"
            elif treebank == "gum" and number % DEV_EVERY == 0:
                part = "gum-dev"
            entries[part].append(f"ID={name}\n{format_auto(derivation)}\n")
        print(f"{treebank}: {coverage}", flush=True)
    web = read_conllu(data / "ud" / "ewt-train.conllu.xz")
    (work / "ewt.txt").write_text("".join(f"{sentence.text}\n" for sentence in web), encoding="utf-8")
    for part, lines in entries.items():
        (work / f"{part}.auto").write_text("".join(lines), encoding="utf-8")
