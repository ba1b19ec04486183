"""Rewrites experiments.md's generated tables from `docs/results/`: python docs/tables.py

With --report it prints every table of the recorded experiment instead.
"""

import argparse
import json
import re
from pathlib import Path

from ccgparse.base.writing import write_whole
from ccgparse.experiments.report import claims_table, markdown, scores_table

DOCS = Path(__file__).parent
PAGE = DOCS / "experiments.md"
EXPERIMENT = json.loads((DOCS / "results/experiment.json").read_text("utf-8"))
GENERATED = re.compile(r"^<!-- table: (\S+) -->\n(?:\|.*\n)*", re.MULTILINE)


def table(name: str) -> str:
    if name == "failed-claims":
        return claims_table([row for row in EXPERIMENT["claims"] if row["verdict"] == "does not hold"])
    return scores_table(EXPERIMENT["tables"][name]["rows"])


def with_tables(page: str) -> str:
    return GENERATED.sub(lambda found: f"<!-- table: {found[1]} -->\n{table(found[1])}\n", page)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--report", action="store_true")
    if parser.parse_args().report:
        print(markdown(EXPERIMENT), end="")
    else:
        write_whole(PAGE, with_tables(PAGE.read_text("utf-8")))
