"""The pages agree with the recorded results, and name only pages, headings and files that exist."""

import re
from collections import Counter
from pathlib import Path

import pytest

from ccgparse.experiments.report import markdown
from docs import tables

ROOT = Path(__file__).parents[2]
PAGES = [*ROOT.glob("README.md"), *ROOT.glob("benchmarks/README.md"), *ROOT.glob("models/*/README.md")]
PAGES += sorted(ROOT.glob("docs/*.md"))
SOURCE_FOLDERS = [ROOT, ROOT / "parser_core/ccgparse", ROOT / "service", ROOT / "service/ccgserve"]


def name_of(page):
    return str(page.relative_to(ROOT))


def prose_of(page):
    return re.sub(r"^```.*?^```", "", page.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", prose_of(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_generated_tables_match_the_results():
    text = tables.PAGE.read_text("utf-8")
    assert tables.GENERATED.search(text)
    assert text == tables.with_tables(text), "run python docs/tables.py"


def test_the_page_counts_the_recorded_verdicts():
    verdicts = Counter(row["verdict"] for row in tables.EXPERIMENT["claims"])
    undecided = verdicts["not shown"] + verdicts["not refuted"]
    counts = f"{verdicts['holds']} hold, {verdicts['does not hold']} do not, and {undecided} are undecided"
    assert f"Of {verdicts.total()} claims, {counts}" in prose_of(ROOT / "docs/experiments.md")


def test_the_recorded_results_make_a_whole_report():
    assert re.findall(r"## Table (\d)", markdown(tables.EXPERIMENT)) == list("125678")


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)(?:#([^)\s]+))?\)", prose_of(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_named_source_files_exist(page):
    for path in re.findall(r"`((?:\w+/)+\w+\.py)`", prose_of(page)):
        assert any((folder / path).exists() for folder in SOURCE_FOLDERS), path
