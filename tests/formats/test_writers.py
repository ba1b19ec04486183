import json
import random
import re
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from ccgparse.base.errors import InputError, ModelError
from ccgparse.derivations.analysis import Analysis
from ccgparse.derivations.results import NONE, ParseBatch, Status, dependencies, derivations
from ccgparse.formats import DEFAULT_FIELDS, FORMATS, make_writer, reads_of
from ccgparse.formats.parts.compiled_json import COMPILED_FIELDS, REASONS
from ccgparse.grammar.rules import Rule
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import Scores
from ccgparse.pipeline.steps import Steps
from ccgparse.text.batch import bounds_of, from_tokens
from ccgparse.text.lemmas import Lemmatiser
from ccgparse.treebank.auto import format_auto
from tests.text.test_entities import plain_spans

NAMES = ["N", "S[dcl]\\NP", "NP", "S[dcl]", "LQU", "((S\\NP)\\(S\\NP))/((S[to]\\NP)/NP)"]
POS = ["NNS", "VBP", '"']
ENTITY_TAGS = ["O", "B-PERSON", "I-PERSON", "B-NORP", 'B-a "long" and odd label, é', "I-GPE"]
TABLES = SimpleNamespace(category_names=NAMES)


@pytest.fixture
def folder(tmp_path):
    Lemmatiser(exceptions={}, suffixes={"NNS": {"s": [(1, "")]}}, known={}, usual={}).save(tmp_path)
    tags = {"pos": POS, "entities": ENTITY_TAGS}
    return ModelFolder(path=tmp_path, name="toy", categories=NAMES, tags=tags, training={})


def sentence(status, words=(), categories=None, links=(), nodes=(), score=0.0):
    """Links are (head, slot, argument, long range); nodes are (category, left, right, head is left)."""
    root = nodes[-1][0] if status == Status.PARSED else NONE
    categories = categories or [NONE] * len(words)
    return SimpleNamespace(**locals())


def arrays_of(sentences):
    def column(key, index, dtype):
        return np.array([row[index] for s in sentences for row in getattr(s, key)], dtype)

    batch = from_tokens([s.words for s in sentences])
    pos = np.array([i % len(POS) for s in sentences for i in range(len(s.words))], np.uint8)
    entities = np.array(
        [(i + 1) % len(ENTITY_TAGS) for s in sentences for i in range(len(s.words))], np.uint8
    )
    parses = ParseBatch(
        status=np.array([s.status for s in sentences], np.uint8),
        root=np.array([s.root for s in sentences], np.int32),
        score=np.array([s.score for s in sentences], np.float32),
        steps=np.zeros(len(sentences), np.int32),
        categories=np.array([c for s in sentences for c in s.categories], np.int16),
        dependency_bounds=bounds_of([len(s.links) for s in sentences]),
        dependency_head=column("links", 0, np.int16),
        dependency_slot=column("links", 1, np.uint8),
        dependency_argument=column("links", 2, np.int16),
        dependency_long_range=column("links", 3, np.bool_),
        node_bounds=bounds_of([len(s.nodes) for s in sentences]),
        node_category=column("nodes", 0, np.int32),
        node_rule=np.where(
            column("nodes", 1, np.int32) == NONE, Rule.LEXICAL, column("nodes", 1, np.int32) % (max(Rule) + 1)
        ).astype(np.int8),
        node_left=column("nodes", 1, np.int32),
        node_right=column("nodes", 2, np.int32),
        node_head_is_left=column("nodes", 3, np.bool_),
    )
    return Analysis(batch, Scores.of(None, pos=pos, entities=entities), parses)


def leaf(category):
    return category, NONE, NONE, True


OWL_NODES = [leaf(0), (2, 0, NONE, True), leaf(1), (3, 1, 2, False)]
OWLS = sentence(Status.PARSED, ["Owls", "hunt"], [0, 1], [(1, 1, 0, False)], OWL_NODES, -0.21)
ODD_WORDS = sentence(Status.PARSED, ["f(x) y", ""], [0, 1], [(1, 1, 0, False)], OWL_NODES)
FRAGMENTS = sentence(Status.FRAGMENTS, ["“", "é"], [4, 0], [], [leaf(4), leaf(0)], -3.0)
MIXED = [OWLS, sentence(Status.EMPTY), FRAGMENTS, sentence(Status.TOO_LONG, ["a"] * 251), ODD_WORDS]


def written(name, folder, sentences, fields=None):
    records = make_writer(name, fields, folder, TABLES).write(arrays_of(sentences))
    return FORMATS[name].join(records).decode()


def labels(name, fields, folder):
    return Steps(folder, TABLES).labels(reads_of(name, fields))


def test_json_of_a_parse(folder):
    assert json.loads(written("json", folder, [OWLS])) == {
        "status": "parsed",
        "reason": None,
        "words": ["Owls", "hunt"],
        "offsets": None,
        "categories": ["N", "S[dcl]\\NP"],
        "root": "S[dcl]",
        "score": -0.21,
        "dependencies": [
            {"head": 1, "category": "S[dcl]\\NP", "slot": 1, "argument": 0, "long_range": False}
        ],
    }


def test_every_status_has_the_same_keys_and_every_failure_a_reason(folder):
    for line in written("json", folder, [*MIXED, sentence(Status.ERROR)]).splitlines():
        result = json.loads(line)
        assert tuple(result) == DEFAULT_FIELDS
        assert bool(result["reason"]) == (result["status"] != "parsed")


def random_nodes(rng, length, status):
    nodes, roots = [], []

    def add(*children):
        roots.append(len(nodes))
        left, right, *_ = *children, NONE, NONE
        nodes.append((rng.randrange(len(NAMES)), left, right, right == NONE or rng.random() < 0.5))
        if rng.random() < 0.2:
            add(roots.pop())

    for i in range(length):
        add()
        while len(roots) > 1 and (rng.random() < 0.4 or (i == length - 1 and status == Status.PARSED)):
            add(roots.pop(-2), roots.pop())
    return nodes


def reference_tree(tree):
    rule = tree.rule.name.lower()
    node = {"category": tree.category.text, "rule": rule, "start": tree.start, "end": tree.end}
    children = [*map(reference_tree, tree.children)]
    return node | ({"head": tree.head, "children": children} if children else {"word": tree.word})


def random_sentence(rng):
    status = rng.choice(list(Status))
    letters = 'ab s"\\/\0\x1f\n\t\x7f\x85\xa0é‧\u2028\u2029\u202a😀,]'
    length = 0 if status == Status.EMPTY else rng.choice([1, 3, 120])
    words = ["".join(rng.choices(letters, k=rng.randrange(6))) for _ in range(length)]
    if status > Status.FRAGMENTS:
        return sentence(status, words)
    links = [
        (rng.randrange(length), rng.randrange(12), rng.randrange(length), i % 2) for i in range(length - 1)
    ]
    score = -rng.choice([0, 1e-6, 0.99999, 10, rng.random() * 2000])
    return sentence(
        status,
        words,
        rng.choices(range(len(NAMES)), k=length),
        links,
        random_nodes(rng, length, status),
        score,
    )


def reference_object(batch, beam, parses, i):
    own = slice(*batch.sentence_bounds[i : i + 2])
    status, words = Status(parses.status[i]), batch.words(i)
    is_analysed = status <= Status.FRAGMENTS
    categories = [NAMES[c] for c in parses.categories[own] if is_analysed]
    pos = [POS[tag] for tag in beam.pos[own] if is_analysed]
    trees = [*map(reference_tree, derivations(parses, i, NAMES, words))]
    whole = {"category": None, "rule": "fragments", "start": 0, "end": len(words), "head": None}
    return {
        "tree": whole | {"children": trees} if status == Status.FRAGMENTS else trees[0] if trees else None,
        "status": status.name.lower(),
        "reason": REASONS[status],
        "words": words,
        "offsets": None if (batch.offsets[own] < 0).any() else batch.offsets[own].tolist(),
        "pos": pos,
        "lemmas": [
            word[:-1] if tag == "NNS" and word.endswith("s") and len(word) > 2 else word
            for word, tag in zip(words, pos, strict=False)
        ],
        "entities": [
            {"label": label, "start": start, "end": end}
            for label, start, end in plain_spans(
                [ENTITY_TAGS[tag] for tag in beam.labels["entities"][own]], ENTITY_TAGS
            )
            if is_analysed
        ],
        "categories": categories,
        "root": NAMES[parses.root[i]] if status == Status.PARSED else None,
        "score": round(float(parses.score[i]), 4) if is_analysed else None,
        "dependencies": [{**d._asdict(), "category": categories[d.head]} for d in dependencies(parses, i)],
    }


@pytest.mark.parametrize("seed", range(40))
def test_json_equals_the_standard_librarys(folder, seed):
    rng = random.Random(seed)
    batch, beam, parses, _ = analysis = arrays_of([random_sentence(rng) for _ in range(seed % 10)])
    if seed % 2:
        batch.offsets[:] = np.random.default_rng(seed).choice([0, 9, 10, 999, 2**31 - 1], batch.offsets.shape)
    fields = rng.sample(COMPILED_FIELDS, rng.randint(1, len(COMPILED_FIELDS)))
    records = make_writer("json", fields, folder, TABLES).write(analysis)
    assert len(records) == batch.n_sentences
    for i, record in enumerate(records):
        expected = reference_object(batch, beam, parses, i)
        assert json.loads(record) == json.loads(json.dumps({field: expected[field] for field in fields}))
        assert record.decode().splitlines() == [record.decode()[:-1]]


def test_auto(folder):
    assert written("auto", folder, MIXED).split("\n") == [
        "ID=1",
        r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS Owls N>) ) (<L S[dcl]\NP VBP VBP hunt S[dcl]\NP>) )",
        *("ID=2 STATUS=empty", "", "ID=3 STATUS=fragments", "", "ID=4 STATUS=too_long", "", "ID=5"),
        r"(<T S[dcl] 1 2> (<T NP 0 1> (<L N NNS NNS f-LRB-x-RRB-_y N>) ) "
        r"(<L S[dcl]\NP VBP VBP _ S[dcl]\NP>) )",
        "",
    ]
    records = make_writer("auto", None, folder, TABLES).write(arrays_of([OWLS]))
    assert FORMATS["auto"].join(records, first_number=7).startswith(b"ID=7\n(<T ")


def test_auto_is_the_treebanks_notation_but_for_quotes(folder):
    nodes = [leaf(4), leaf(3), (3, 0, 1, False), leaf(0), (3, 2, 3, True)]
    quoted = sentence(Status.PARSED, ["“", "a", "{"], [4, 3, 0], [], nodes)
    (tree,) = derivations(arrays_of([quoted])[2], 0, NAMES, quoted.words, POS)
    assert written("auto", folder, [quoted]) == f"ID=1\n{format_auto(tree).replace('LQU', 'LRB')}\n"


def test_deps(folder):
    assert FORMATS["deps"].preface.endswith(b"\n\n")
    assert written("deps", folder, MIXED).split("\n") == [
        *(r"hunt_2 (S[dcl]\NP) 1 Owls_1 0", r"<c> Owls|NNS|N hunt|VBP|S[dcl]\NP", ""),
        "",
        *("<c> “|NNS|LQU é|VBP|N", ""),
        "",
        *(r"__2 (S[dcl]\NP) 1 f(x)_y_1 0", r"<c> f(x)_y|NNS|N _|VBP|S[dcl]\NP", ""),
        "",
    ]


def test_pos_tags_are_asked_for_only_when_written(folder):
    without = {name for name in FORMATS if not labels(name, None, folder)}
    assert without == {"json", "tree", "deriv", "svg", "latex", "lambeq"}
    assert labels("json", ["lemmas"], folder)


def test_entities_are_asked_for_only_when_written(folder):
    asking = {name for name in FORMATS if "entities" in labels(name, None, folder)}
    assert asking == {"xml", "prolog", "drs", "clauses", "tptp", "facts"}
    assert labels("json", ["entities"], folder) == {"entities"}
    assert labels("json", ["pos", "tree"], folder) == {"pos"}


@pytest.mark.parametrize(
    ("tags", "column"),
    [
        (["B-PERSON", "I-PERSON"], ["I-PER", "I-PER"]),
        (["B-GPE", "B-DATE"], ["I-LOC", "I-DAT"]),
        (["B-NORP", "B-MONEY"], ["O", "I-MON"]),
        (["O", "I-ORG"], ["O", "I-ORG"]),
    ],
)
def test_the_entity_column_has_boxers_tags(folder, tags, column):
    folder = replace(folder, tags={"pos": POS, "entities": ["O", *tags]})
    analysis = arrays_of([sentence(Status.EMPTY), OWLS])
    analysis.parses.node_rule[:] = [Rule.LEXICAL, Rule.TYPE_CHANGE, Rule.LEXICAL, Rule.BACKWARD_APPLICATION]
    for name, pattern in ("xml", rb'chunk="O" entity="(.*?)"'), ("prolog", rb"'O', '([^']*)'\)"):
        records = make_writer(name, None, folder, TABLES).write(analysis)
        assert re.findall(pattern, b"".join(records)) == [tag.encode() for tag in column]


def test_a_model_without_entities(folder):
    folder = replace(folder, tags={"pos": POS})
    for name in ("xml", "prolog"):
        assert labels(name, None, folder) == {"pos"}
    with pytest.raises(ModelError, match="'entities' needs entity tags, and model toy"):
        make_writer("json", ["words", "entities"], folder, TABLES)


def test_a_model_without_pos_tags(folder):
    folder = replace(folder, tags={"entities": ENTITY_TAGS})
    assert "<c> Owls|X|N" in written("deps", folder, [OWLS])
    assert json.loads(written("json", folder, [OWLS]))["root"] == "S[dcl]"
    for field in ("pos", "lemmas"):
        with pytest.raises(ModelError, match="needs POS tags"):
            make_writer("json", [field], folder, TABLES)


@pytest.mark.parametrize(
    ("name", "fields", "message"),
    [
        ("yaml", None, "yaml"),
        ("json", ["wrods"], "wrods"),
        ("json", [], "empty"),
        ("auto", ["words"], "only"),
    ],
)
def test_bad_options_are_named(folder, name, fields, message):
    with pytest.raises(InputError, match=message):
        make_writer(name, fields, folder, TABLES)
