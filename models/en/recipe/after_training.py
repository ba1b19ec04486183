"""What a trained tagger's folder still needs."""

import sys
from pathlib import Path

from ccgparse.commands.main import main as run_command
from ccgparse.training.lemma_rules import build_lemma_rules
from ccgparse.training.meaning.wordnet import licence_of, verbs_of

WORDNET = Path("/usr/share/wordnet")  # where Debian's wordnet-base puts it


def add_lemmas(data: Path, output: Path) -> None:
    treebanks = [data / "ud" / f"{name}.conllu.xz" for name in ("ewt-train", "gum")]
    build_lemma_rules(treebanks, output, verbs_of(WORDNET))
    (output / "WORDNET-LICENSE").write_text(licence_of(WORDNET))


def add_parse_model(work: Path, output: Path) -> None:
    masc, gum, dev = (str(work / f"{part}.auto") for part in ("masc", "gum", "gum-dev"))
    if code := run_command(["train-parser", masc, gum, "--dev", dev, f"--model={output}", "--overwrite"]):
        sys.exit(code)
