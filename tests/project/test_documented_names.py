"""The imports and commands that the pages show keep working."""

import inspect
import subprocess
import sys
from pkgutil import resolve_name

import pytest

NAMES = {
    "ccgparse": "CcgError Constraints Dependency InputError ModelError Parser Sentence Tag Tree",
    "ccgparse.client": "AsyncClient Client ServerError",
    "ccgparse.grammar.tables": "build_tables load_rule_counts load_tables save_tables",
    "ccgparse.derivations.extraction": "dependencies_of",
    "ccgparse.training.settings": "TrainingSettings",
    "ccgparse.training.trainer": "train",
    "ccgparse.treebank.corpus": "read_corpus",
}
SUBCOMMANDS = ["convert", "corpus", "evaluate", "experiment", "parse", "train", "train-parser", "tritrain"]


@pytest.mark.parametrize(("module", "names"), NAMES.items(), ids=NAMES)
def test_documented_names_import(module, names):
    for name in names.split():
        assert callable(resolve_name(f"{module}:{name}"))


@pytest.mark.parametrize(
    ("name", "positional", "keywords"),
    [
        ("grammar.tables:build_tables", 3, []),
        ("grammar.tables:load_rule_counts", 1, []),
        ("grammar.tables:load_tables", 1, []),
        ("grammar.tables:save_tables", 2, []),
        ("derivations.extraction:dependencies_of", 1, []),
        ("training.settings:TrainingSettings", 0, ["epochs"]),
        ("training.trainer:train", 2, ["dev", "rule_counts", "settings"]),
        ("treebank.corpus:read_corpus", 1, []),
    ],
)
def test_documented_calls_fit(name, positional, keywords):
    signature = inspect.signature(resolve_name(f"ccgparse.{name}"))
    assert signature.bind(*range(positional), **dict.fromkeys(keywords)).arguments


@pytest.mark.parametrize("module", ["ccgparse", "ccgserve", "ccgparse.training.lemma_rules"])
def test_modules_run_as_programs(module):
    done = subprocess.run([sys.executable, "-m", module, "--help"], capture_output=True, text=True)
    assert done.stdout.startswith("usage:"), done.stderr


@pytest.mark.parametrize("name", SUBCOMMANDS)
def test_subcommands_are_there(name, capsys):
    with pytest.raises(SystemExit, match="0"):
        resolve_name("ccgparse.commands.main:main")([name, "--help"])
    assert capsys.readouterr().out.startswith(f"usage: ccgparse {name} ")
