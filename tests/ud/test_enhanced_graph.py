"""The enhanced graph, from given trees, so that no test depends on a model."""

import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest

from ccgparse.derivations.analysis import UD_TREE, Analysis
from ccgparse.derivations.results import Status
from ccgparse.derivations.splicing import unparsed
from ccgparse.text.batch import from_tokens
from ccgparse.ud.enhanced.sentence import MAX_ARCS
from ccgparse.ud.graph import Enhancer
from ccgparse.ud.labels import label_names
from ccgparse.ud.trees import UdTrees
from tests.formats.given_parses import Given

RELATIONS = """root dep nsubj nsubj:pass csubj obj iobj obl obl:agent nmod nmod:poss acl acl:relcl advcl
advcl:relcl advmod xcomp ccomp conj cc case mark fixed aux aux:pass cop expl det flat parataxis""".split()  # noqa: SIM905
LABELS = label_names(RELATIONS)
TAGS = {"": ("X", ""), "V": ("VERB", ""), "P": ("ADP", ""), "PASS": ("VERB", "Voice=Pass")}


def graphs(sentences, given=None):
    """Each word's arcs as (head, label), from rows of a word, its head, its relation and its tag."""
    batch = from_tokens([[row[0] for row in sentence] for sentence in sentences])
    rows = [row for sentence in sentences for row in sentence]
    trees = UdTrees(
        np.array([row[1] for row in rows], np.int16),
        np.array([RELATIONS.index(row[2]) for row in rows], np.uint8),
        np.array([[*TAGS].index(row[3]) for row in rows], np.int16),
    )
    parses = given.analysis.parses if given else unparsed(batch, None, Status.ERROR).parses
    enhancer = Enhancer(RELATIONS, [*TAGS.values()], given.legend.category_names if given else ["NP"])
    graph = enhancer(Analysis(batch, None, parses, {UD_TREE: trees}))
    arcs = [*zip(graph.arc_heads.tolist(), map(LABELS.__getitem__, graph.arc_labels), strict=True)]
    words = [arcs[start:end] for start, end in pairwise(graph.arc_bounds)]
    return [words[start:end] for start, end in pairwise(batch.sentence_bounds)]


def changes(tree, given=None):
    """The arcs that `tree` lacks. Its words are `word>head>relation`, or that and `>tag`."""
    fields = [[*token.split(">"), ""][:4] for token in tree.split()]
    words = ["", *(row[0] for row in fields)]
    rows = [(word, words.index(head), relation, tag) for word, head, relation, tag in fields]
    return {
        f"{label}({words[head]}, {row[0]})"
        for row, arcs in zip(rows, graphs([rows], given)[0], strict=True)
        for head, label in arcs
        if (head, label) != row[1:3]
    }


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        ("sing>>root IN>barns>case barns>sing>obl", {"obl:in(sing, barns)"}),
        ("birds>>root such>owls>case as>such>fixed owls>birds>nmod", {"nmod:such_as(birds, owls)"}),
        ("fly>>root out>town>case of>town>case town>fly>obl", {"obl:of(fly, town)"}),
        ("us>>root vs.>them>case them>us>nmod", {"nmod:versus(us, them)"}),
        ("go>>root if>doubt>mark in>doubt>case doubt>go>advcl", {"advcl:if(go, doubt)"}),
        ("go>>root when>ready>advmod ready>go>advcl", {"advcl:when(go, ready)"}),
        ("a>>root b>a>conj or>c>cc c>a>conj d>a>conj", {"conj:or(a, b)", "conj:or(a, c)"}),
        ("a>>root and>b>cc />or>cc or>and>conj b>a>conj", {"conj:and_or(a, b)", "cc(b, or)"}),
        # UD has no such labels.
        ("seen>>root by>owls>case owls>seen>obl:agent", set()),
        ("sing>>root betwixt>barns>case barns>sing>obl", set()),
        ("owls>>root because>barns>case barns>owls>nmod", set()),
    ],
)
def test_a_label_ends_in_its_marker(tree, expected):
    assert changes(tree) == expected


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "owls>hunt>nsubj bats>owls>conj hunt>>root fly>hunt>conj",
            "nsubj(hunt, bats); nsubj(fly, owls); nsubj(fly, bats)",
        ),
        ("mice>ran>nsubj ran>>root were>seen>aux:pass seen>ran>conj", "nsubj:pass(seen, mice)"),
        ("mice>seen>nsubj:pass seen>>root>PASS ran>seen>conj>V", "nsubj(ran, mice)"),
        ("owls>hunt>nsubj hunt>>root mice>run>nsubj run>hunt>conj", ""),
        ("hunt>>root eat>hunt>conj mice>hunt>obj", "obj(eat, mice)"),
        ("hunt>>root mice>hunt>obj sleep>hunt>conj", ""),
        (
            "fly>>root to>Rome>case Rome>fly>obl from>Oslo>case Oslo>Rome>conj Bern>Rome>conj",
            "obl:to(fly, Rome); obl:from(fly, Oslo); obl:to(fly, Bern)",
        ),
        (
            "owls>seem>nsubj seem>>root try>seem>xcomp fly>try>xcomp",
            "nsubj:xsubj(try, owls); nsubj:xsubj(fly, owls)",
        ),
        ("we>asked>nsubj asked>>root Ada>asked>iobj go>asked>xcomp", "nsubj:xsubj(go, Ada)"),
        (
            "we>want>nsubj want>>root eat>want>xcomp sleep>eat>conj",
            "nsubj:xsubj(eat, we); nsubj:xsubj(sleep, we); xcomp(want, sleep)",
        ),
    ],
)
def test_conjuncts_and_open_complements_share_arguments(tree, expected):
    assert changes(tree) == set(filter(None, expected.split("; ")))


@pytest.mark.parametrize(
    ("tree", "expected"),
    [
        (
            "owls>>root that>try>nsubj try>owls>acl:relcl fly>try>xcomp fail>try>conj",
            "ref(owls, that); nsubj(try, owls); nsubj:xsubj(fly, owls); nsubj(fail, owls); "
            "acl:relcl(owls, fail)",
        ),
        (
            "barn>>root in>which>case which>live>obl we>live>nsubj live>barn>acl:relcl",
            "ref(barn, which); obl:in(live, barn)",
        ),
        (
            "man>>root whose>owl>nmod:poss owl>left>nsubj left>man>acl:relcl",
            "ref(man, whose); nmod:poss(owl, man)",
        ),
        (
            "barn>>root where>live>advmod we>live>nsubj live>barn>acl:relcl",
            "ref(barn, where); obl(live, barn)",
        ),
        (
            "rained>>root which>helped>nsubj helped>rained>advcl:relcl",
            "ref(rained, which); csubj(helped, rained)",
        ),
        (
            "owls>>root we>hope>nsubj hope>owls>acl:relcl>V see>hope>xcomp>V",
            "obj(see, owls); nsubj:xsubj(see, we)",
        ),
        ("owls>>root we>look>nsubj look>owls>acl:relcl>V at>look>obl>P", "obl(look, owls)"),
        ("day>>root we>left>nsubj left>day>acl:relcl>V", "obl(left, day)"),
        ("owl>>root bat>owl>conj we>saw>nsubj saw>owl>acl:relcl>V", "obj(saw, owl)"),
    ],
)
def test_a_noun_is_an_argument_in_its_relative_clause(tree, expected):
    assert changes(tree) == set(expected.split("; "))


@pytest.mark.parametrize(
    ("tree", "categories", "from_the_tree", "expected"),
    [
        (
            "day>>root we>chose>nsubj chose>day>acl:relcl>V",
            "day we chose|TV",
            "obl(chose, day)",
            "obj(chose, day)",
        ),
        (
            "owls>>root we>think>nsubj think>owls>acl:relcl>V are>wise>cop wise>think>ccomp",
            r"owls we think|((S[dcl]\NP)/NP)/(S[dcl]\NP) "
            r"are|(S[dcl]\NP)/(S[adj]\NP) wise|S[adj]\NP",
            "obj(think, owls)",
            "nsubj(wise, owls)",
        ),
    ],
)
def test_the_derivation_says_where_the_gap_is(tree, categories, from_the_tree, expected):
    assert changes(tree) == {from_the_tree}
    assert changes(tree, Given(categories)) == {expected}


@pytest.mark.parametrize(("verb", "controller"), [("asked", "Ada"), ("promised", "we")])
def test_the_derivation_says_who_controls_a_complement(verb, controller):
    tree = f"we>{verb}>nsubj {verb}>>root Ada>{verb}>iobj to>go>mark go>{verb}>xcomp"
    given = Given(rf"we {verb}|((S[dcl]\NP)/(S[to]\NP))/NP Ada to|TO go|S[b]\NP")
    assert changes(tree, given) == {f"nsubj:xsubj(go, {controller})"}


def test_a_conjunct_shares_no_subject_if_the_derivation_gives_it_another():
    tree = "owls>hunt>nsubj hunt>>root and>run>cc mice>run>dep run>hunt>conj"
    assert changes(tree, Given("owls hunt|IV and mice run|IV")) == {"conj:and(hunt, run)"}
    assert changes(tree) == {"conj:and(hunt, run)", "nsubj(run, owls)"}


def random_tree(rng, size):
    order = rng.sample(range(1, size + 1), size)
    heads = {word: rng.choice(order[max(0, i - 3) : i] or [0]) for i, word in enumerate(order)}
    words = ["that", "which", "where", "and", "in", "as", "such", "day", "owl", "é", "_"]
    relations = [*RELATIONS[1:], *["conj", "acl:relcl", "nsubj", "xcomp"] * 5]
    return [
        (rng.choice(words), heads[i], rng.choice(relations) if heads[i] else "root", rng.choice([*TAGS]))
        for i in range(1, size + 1)
    ]


def test_any_tree_gives_a_connected_graph_whatever_its_batch():
    rng = random.Random(0)
    trees = [random_tree(rng, rng.randrange(30)) for _ in range(600)]
    found = graphs(trees)
    assert found == graphs(trees[::-1])[::-1]
    assert {"ref", "nsubj:xsubj", "nsubj:pass"} < {label for g in found for arcs in g for _, label in arcs}
    for graph in found:
        heads = [[head for head, _ in arcs] for arcs in graph]
        assert all(own == sorted(set(own) - {word}) for word, own in enumerate(heads, 1))
        assert all((head == 0) == (label == "root") for arcs in graph for head, label in arcs)
        reached = {0}
        while more := {word for word, own in enumerate(heads, 1) if reached & set(own)} - reached:
            reached |= more
        assert reached == set(range(len(graph) + 1)) >= {head for own in heads for head in own}


def test_many_subjects_of_many_verbs_keep_their_own_arcs_and_a_bounded_number_more():
    subjects = [("owls", 101, "nsubj", ""), *[("bats", 1, "conj", "")] * 99]
    tree = [*subjects, ("hunt", 0, "root", "V"), *[("fly", 101, "conj", "V")] * 99]
    (graph,) = graphs([tree])
    assert {len(arcs) for arcs in graph[:100]} == {MAX_ARCS}
    assert all(row[1:3] in arcs for row, arcs in zip(tree, graph, strict=True))


def test_a_batch_may_be_empty():
    assert graphs([]) == [] and graphs([[]]) == [[]]


@pytest.mark.slow
def test_the_validator_knows_every_label():
    def errors(labels):
        rows = "1\ta\ta\tX\t_\t_\t0\troot\t0:root\t_\n2\tb\tb\tX\t_\t_\t1\tdep\t1:{}\t_\n\n"
        text = "".join(f"# sent_id = {label}\n# text = a b\n{rows.format(label)}" for label in labels)
        command = [Path(sys.executable).with_name("udvalidate"), "--lang", "en", "--level", "4"]
        run = subprocess.run(command, input=text, capture_output=True, text=True)
        return run.returncode and run.stdout + run.stderr

    assert not errors(LABELS[1:])
    assert "nmod:because" in errors(["nmod:because"])
