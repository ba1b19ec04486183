import json
import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest

from ccgparse.formats import FORMATS
from ccgparse.formats.json import JsonWriter
from ccgparse.grammar.rules import Rule
from ccgparse.model.scores import ShortLists
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.tagged import parse_stagged
from tests.formats.given_parses import Given
from tests.formats.samples import AWKWARD_WORDS, awkward, deepest, every_rule, two_parses, with_failures

SVG = "{http://www.w3.org/2000/svg}"
STATUSES = ["parsed", "empty", "fragments", "too_long", "parsed"]
WITH_NO_RECORD = {"conll": ["empty"], "ud": ["empty"], "facts": ["empty", "too_long"]}


def merged(name):
    """A document of one sentence with two parses."""
    return FORMATS[name].document([FORMATS[name].merge(two_parses().records(name))]).decode()


def test_the_samples_use_every_rule():
    parses = every_rule().analysis.parses
    assert not parses.status.any()
    assert set(map(Rule, parses.node_rule)) == set(Rule) - {Rule.UNNAMED}


@pytest.mark.parametrize("name", FORMATS)
def test_streaming_gives_the_same_document(name):
    records = with_failures().records(name)
    assert len(records) == len(STATUSES)
    assert [bool(record) for record in records] == [
        status not in WITH_NO_RECORD.get(name, ()) for status in STATUSES
    ]
    streamed = b"".join(FORMATS[name].stream([records[:2], [], records[2:]]))
    assert streamed.decode() == with_failures().document(name)


@pytest.mark.parametrize("name", FORMATS)
def test_no_word_adds_a_line_or_a_control_character(name):
    plain = len(Given("Owls hunt|IV").records(name)[0].splitlines())
    for record in awkward().records(name):
        text = FORMATS[name].join([record]).decode()
        assert len(text.splitlines()) == plain
        assert not {c for c in text if c < " "} - {"\n", "\t"}


@pytest.mark.parametrize("name", FORMATS)
def test_the_deepest_derivation(name):
    assert deepest().parse().is_full
    assert deepest().document(name).count("very") >= 248


@pytest.mark.parametrize("name", FORMATS)
def test_merging_the_one_record_of_a_failure_keeps_it(name):
    for record in with_failures().records(name)[1:4]:
        assert FORMATS[name].merge([record]).startswith(record.removesuffix(b"}\n"))


def test_formats_are_imported_only_when_used():
    code = "import sys, ccgparse.formats as f; 'svg' in f.FORMATS; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {f"ccgparse.formats.{name}" for name in FORMATS} & set(modules.split())


def test_tree():
    results = [json.loads(line) for line in with_failures().document("tree").splitlines()]
    assert [result["status"] for result in results] == STATUSES
    owls = {"category": "N", "rule": "lexical", "start": 0, "end": 1, "word": "Owls"}
    hunt = {"category": "S[dcl]\\NP", "rule": "lexical", "start": 1, "end": 2, "word": "hunt"}
    subject = {"category": "NP", "rule": "type_change", "start": 0, "end": 1, "head": 0, "children": [owls]}
    top = {"category": "S[dcl]", "rule": "backward_application", "start": 0, "end": 2, "head": 1}
    assert results[0]["tree"] == {**top, "children": [subject, hunt]}
    assert results[1]["tree"] is results[3]["tree"] is None
    assert (results[2]["tree"]["rule"], results[2]["tree"]["children"][1]) == ("fragments", hunt)
    words = [json.loads(record)["tree"]["children"][0]["word"] for record in awkward().records("tree")]
    assert words == AWKWARD_WORDS


def test_multitags():
    given = Given("Owls|N hunt|IV", "")
    categories = ShortLists(
        numbers=np.array([0, 1, 1, 0], np.int16),
        scores=np.log([0.75, 0.25, 1, 1e-5]).astype(np.float32),
        bounds=np.array([0, 2, 4], np.int32),
    )
    given.analysis = given.analysis._replace(scores=given.analysis.scores.with_categories(categories))
    assert given.document("multitags") == (
        "Owls\tNNS\t2\tN\t0.75\tS[dcl]\\NP\t0.25\nhunt\tNNS\t1\tS[dcl]\\NP\t1.0\n\n\n"
    )
    for fields in (["multitags"], ["tree", "multitags", "pos"]):
        records = JsonWriter(given.legend, fields)(given.analysis)
        full, empty = map(json.loads, records)
        assert set(full) == set(empty) == set(fields)
        assert full["multitags"][1] == [{"category": "S[dcl]\\NP", "probability": 1}]
        assert empty["multitags"] == []


def test_supertags():
    assert with_failures().document("supertags").splitlines() == [
        *(r"Owls|NNS|N hunt|NNS|S[dcl]\NP", "", r"the|NNS|NP[nb]/N hunt|NNS|S[dcl]\NP", ""),
        r"Bats|NNS|N fly|NNS|S[dcl]\NP",
    ]
    for word, line in zip(AWKWARD_WORDS, awkward().document("supertags").splitlines(), strict=True):
        read = parse_stagged(line)
        assert read.categories == ("NP", "S[dcl]\\NP")
        assert read.words[0] == word or not word.isprintable() or " " in word


def test_conll(tmp_path):
    assert Given("Owls|N hunt|IV .").document("conll").split("\n") == [
        *("# sent_id = 1", "# status = parsed", "# score = -0.1", "# text = Owls hunt ."),
        "1\tOwls\towl\tNOUN\tNNS\t_\t2\tdep\t2:arg1\tCategory=N",
        "2\thunt\thunt\tNOUN\tNNS\t_\t0\troot\t_\tCategory=S[dcl]\\NP",
        "3\t.\t.\tNOUN\tNNS\t_\t2\tpunct\t_\tCategory=.",
        *("", ""),
    ]
    assert with_failures().document("conll").count("# sent_id") == len(STATUSES) - 1
    (tmp_path / "out").write_text(awkward().document("conll"), "utf-8")
    assert [len(sentence.words) for sentence in read_conllu(tmp_path / "out")] == [2] * len(AWKWARD_WORDS)


def test_deriv():
    assert Given("猫猫|N hunt|IV", "").document("deriv").splitlines() == [
        "ID=1 STATUS=parsed SCORE=-0.1",
        "猫猫    hunt",
        "----  ---------",
        r" N    S[dcl]\NP",
        "--tc",
        " NP",
        "--------------<",
        "    S[dcl]",
        *("", "ID=2 STATUS=empty", ""),
    ]


def test_svg_is_one_image_of_plain_shapes():
    root = ET.fromstring(awkward().document("svg"))
    assert {element.tag for element in root.iter()} == {
        SVG + t for t in ["svg", "title", "rect", "text", "path", "g"]
    }
    for word, image in zip(AWKWARD_WORDS, root.findall(SVG + "svg"), strict=True):
        assert image.find(SVG + "text").text == word or not word.isprintable() or " " in word
    root, y = ET.fromstring(with_failures().document("svg")), 0
    for image in (images := root.findall(SVG + "svg")):
        assert int(image.get("y")) == y and int(image.get("width")) <= int(root.get("width"))
        y += int(image.get("height"))
    assert (len(images), int(root.get("height"))) == (len(STATUSES), y)
    assert ET.fromstring(FORMATS["svg"].document([])).tag == SVG + "svg"


@pytest.mark.parametrize(("name", "tag", "key"), [("xml", "lf", "word"), ("jigg", "token", "surf")])
def test_xml_gives_back_the_words(name, tag, key):
    pictures = {"\0": "␀", "\x1b[0m": "␛[0m", "\x7f": "␡", "\uffff": "\ufffd"}
    words = [element.get(key) for element in ET.fromstring(awkward().document(name)).iter(tag)]
    assert words[::2] == [pictures.get(word, word) for word in AWKWARD_WORDS]


def test_failures_keep_their_place_in_xml():
    found = [
        (e.get("sentence"), e.get("status", "parsed")) for e in ET.fromstring(with_failures().document("xml"))
    ]
    assert found == list(zip("12345", STATUSES, strict=True))
    sentences = ET.fromstring(with_failures().document("jigg")).findall("document/sentences/sentence")
    assert [len(sentence) for sentence in sentences] == [2, 0, 0, 0, 2]


@pytest.mark.parametrize("name", ["json", "tree", "lambeq"])
def test_further_parses_are_alternatives(name):
    best, second = map(json.loads, two_parses().records(name))
    assert best != second
    assert json.loads(merged(name)) == {**best, "alternatives": [second]}
    assert json.loads(FORMATS[name].merge(two_parses().records(name)[:1]))["alternatives"] == []


@pytest.mark.parametrize(
    ("name", "start"),
    [("auto", "ID=1\n"), ("deriv", "ID=1 "), ("prolog", "ccg(1,"), ("latex", "noindent 1. ")],
)
def test_further_parses_repeat_the_number(name, start):
    assert merged(name) == two_parses().document(name).replace(start.replace("1", "2"), start)


@pytest.mark.parametrize("name", ["deps", "grs", "supertags"])
def test_further_parses_share_a_block(name):
    block, rest = merged(name)[len(FORMATS[name].preface) :].split("\n\n")
    assert (block.count("we|NNS|NP"), rest) == (2, "")


def test_further_parses_in_the_other_formats():
    assert merged("multitags").encode() == two_parses().records("multitags")[0]
    assert merged("conll") == two_parses().document("conll").replace("id = 2", "id = 1-2")
    assert len(ET.fromstring(merged("svg")).findall(SVG + "svg")) == 2
    assert [ccg.attrib for ccg in ET.fromstring(merged("xml"))] == [{"sentence": "1", "id": i} for i in "12"]
    (sentence,) = ET.fromstring(merged("jigg")).iter("sentence")
    assert [child.tag for child in sentence] == ["tokens", "ccg", "ccg"]
    ids = [element.get("id") for element in sentence.iter() if element.get("id")]
    assert len(ids) == len(set(ids))
    assert all(ccg.find("span[@root='true']").get("id") == ccg.get("root") for ccg in sentence[1:])
