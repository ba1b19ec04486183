"""What a trained tagger's folder still needs."""

import sys
from pathlib import Path

from ccgparse.commands.main import main as run_command

WORDNET = Path("/usr/share/wordnet")  # where Debian's wordnet-base puts it


def add_parse_model(work: Path, output: Path) -> None:
    masc, gum, dev = (str(work / f"{part}.auto") for part in ("masc", "gum", "gum-dev"))
    if code := run_command(["train-parser", masc, gum, "--dev", dev, f"--model={output}", "--overwrite"]):
        sys.exit(code)
