import json
from pathlib import Path

import pytest

CASES = [
    json.loads(line) for line in (Path(__file__).parent / "awkward.jsonl").read_text("utf-8").splitlines()
]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_awkward_input(parser, case):
    (result,) = parser.parse(sentences=[case["sentence"] * case.get("repeat", 1)])
    assert result.status in ([case["status"]] if case["status"] else ["parsed", "fragments"])
    links = {(result.words[link.head], result.words[link.argument]) for link in result.dependencies}
    assert links >= set(map(tuple, case["links"]))
