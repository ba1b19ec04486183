"""What a trained tagger's folder still needs."""

import sys
from pathlib import Path

from ccgparse.commands.main import main as run_command
from ccgparse.training.lemma_rules import build_lemma_rules


def finish(data: Path, work: Path, output: Path) -> None:
    """Add the lemma rules and the parse model."""
    build_lemma_rules([data / "ud" / f"{name}.conllu.xz" for name in ("ewt-train", "gum")], output)
    masc, gum, dev = (str(work / f"{part}.auto") for part in ("masc", "gum", "gum-dev"))
    sys.exit(run_command(["train-parser", masc, gum, "--dev", dev, f"--model={output}", "--overwrite"]))
