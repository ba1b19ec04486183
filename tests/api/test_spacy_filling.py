"""What `fill` gives a blank pipeline: sentences, Universal Dependencies and noun chunks."""

import pickle
import shutil

import pytest
import spacy
from spacy import displacy
from spacy.matcher import DependencyMatcher
from spacy.tokens import Doc, DocBin

from ccgparse.api.spacy_chunks import noun_chunks
from ccgparse.model.folder import UD_FILE

TEXT = "  Dr. Lee's owls\nhunt mice in the old barn.  Ada and Tom are good cooks.\n\n"
CHUNKS = ["Dr. Lee's owls", "mice", "the old barn", "Ada", "Tom", "good cooks"]


def filling(model):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("ccgparse", config={"model": str(model), "device": "cpu", "fill": True})
    return pipeline


@pytest.fixture(scope="module")
def nlp(shipped_model, parser):
    return filling(shipped_model.path)


def annotations(doc):
    tokens = [(t.tag_, t.lemma_, t.pos_, str(t.morph), t.head.i, t.dep_, t.is_sent_start) for t in doc]
    return tokens, [chunk.text for chunk in doc.noun_chunks]


def test_tokens_get_the_parsers_tree(nlp, parser):
    doc = nlp(TEXT)
    assert [span.text.split()[-1] for span in doc.sents] == ["barn.", "cooks."]
    for span in doc.sents:
        words = [token for token in span if not token.is_space]
        (wanted,) = parser.parse(tokens=[[word.text for word in words]], fields=["ud"])
        assert span._.ccg.ud == wanted.ud
        for word, (upos, features, head, relation, _) in zip(words, wanted.ud, strict=True):
            assert (word.pos_, set(word.morph)) == (upos, set(features.split("|")) - {""})
            assert (word.head, word.dep_) == ((word, "ROOT") if head is None else (words[head], relation))
        assert list(span.root.subtree) == list(span)
    assert {(t.pos_, t.tag_, t.dep_, t.n_lefts + t.n_rights) for t in doc if t.is_space} == {
        ("SPACE", "_SP", "dep", 0)
    }
    assert [chunk.text for chunk in doc.noun_chunks] == CHUNKS
    assert [chunk.text for chunk in list(doc.sents)[1].noun_chunks] == CHUNKS[3:]


def test_the_matcher_and_displacy_read_it(nlp):
    doc, matcher = nlp(TEXT), DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"POS": "VERB", "DEP": "ROOT"}}
    plural = {"DEP": "obj", "MORPH": {"IS_SUPERSET": ["Number=Plur"]}}
    matcher.add(
        "clause", [[verb, {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "object", "RIGHT_ATTRS": plural}]]
    )
    assert [[doc[i].text for i in match] for _, match in matcher(doc)] == [["hunt", "mice"]]
    options = {"collapse_phrases": True, "collapse_punct": False}
    drawn = displacy.render(doc, style="dep", jupyter=False, options=options)
    assert ">nsubj<" in drawn and ">the old barn<" in drawn


def test_documents_and_pipelines_keep_it_when_saved(nlp, tmp_path):
    doc = nlp(TEXT)
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path)
    copies = [
        *DocBin().from_bytes(DocBin(docs=[doc]).to_bytes()).get_docs(loaded.vocab),
        Doc(loaded.vocab).from_bytes(doc.to_bytes()),
        pickle.loads(pickle.dumps(doc)),
        Doc.from_docs([span.as_doc() for span in doc.sents], ensure_whitespace=False),
        loaded(TEXT),
        pickle.loads(pickle.dumps(nlp))(TEXT),
    ]
    assert [*map(annotations, copies)] == [annotations(doc)] * len(copies)


@pytest.mark.parametrize("processes", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_sentences_without_a_parse_keep_their_bounds(nlp, processes):
    texts = ["", " \n", "Owls", f"Birds sing. Owls{' owls' * 250}. Mice run.", TEXT]
    docs = list(nlp.pipe(texts, batch_size=2, n_process=processes))
    assert [*map(annotations, docs)] == [annotations(nlp(text)) for text in texts]
    assert [[span._.ccg.status for span in doc.sents] for doc in (docs[0], docs[1], docs[3])] == [
        [],
        ["empty"],
        ["parsed", "too_long", "parsed"],
    ]
    assert [chunk.text for chunk in docs[3].noun_chunks] == ["Birds", "Mice"]
    assert {(token.pos_, token.head.i) for token in docs[3][3:255]} == {("X", 3)}


def test_given_sentences_and_another_parsers_tree_stay(nlp):
    split = nlp(Doc(nlp.vocab, ["Owls", "hunt", "mice", "run"], sent_starts=[True, False, True, False]))
    assert [span.text for span in split.sents] == ["Owls hunt", "mice run"]
    words, heads, labels = ["Owls", "hunt", "in", "barns"], [1, 1, 1, 2], ["nsubj", "ROOT", "prep", "pobj"]
    doc = nlp(Doc(nlp.vocab, words, heads=heads, deps=labels))
    assert [(token.head.i, token.dep_) for token in doc] == list(zip(heads, labels, strict=True))
    assert [chunk.text for chunk in doc.noun_chunks] == ["Owls", "barns"]


def test_a_model_without_universal_dependencies_fills_the_rest(shipped_model, parser, tmp_path, caplog):
    model = shutil.copytree(shipped_model.path, tmp_path / "model", ignore=shutil.ignore_patterns(UD_FILE))
    doc = filling(model)("Owls hunted. Mice ran.")
    assert "no Universal Dependencies" in caplog.text
    assert [span[1].lemma_ for span in doc.sents] == ["hunt", "run"]
    assert not doc.has_annotation("POS") and not doc.has_annotation("DEP")
    with pytest.raises(ValueError, match="E029"):
        list(doc.noun_chunks)


@pytest.mark.parametrize(
    ("tree", "chunks"),
    [
        ("She/PRON/4/nsubj is/AUX/4/cop not/PART/4/advmod a/DET/4/det cook/NOUN/4/ROOT", ["She", "a cook"]),
        (
            "to/ADP/1/case Ada/PROPN/1/ROOT Lee/PROPN/1/flat and/CCONJ/4/cc Tom/PROPN/1/conj",
            ["Ada Lee", "Tom"],
        ),
        (
            "Ada/PROPN/4/nmod:poss and/CCONJ/2/cc Tom/PROPN/0/conj 's/PART/0/case boat/NOUN/4/ROOT",
            ["Ada and Tom 's boat"],
        ),
        ("There/PRON/1/expl were/VERB/1/ROOT owls/NOUN/1/nsubj today/NOUN/1/obl:unmarked", ["owls"]),
    ],
)
def test_chunks_of_a_given_tree(tree, chunks):
    words, pos, heads, deps = map(list, zip(*(word.split("/") for word in tree.split()), strict=True))
    doc = Doc(spacy.vocab.Vocab(), words, pos=pos, heads=[*map(int, heads)], deps=deps)
    assert [doc[start:end].text for start, end, _ in noun_chunks(doc)] == chunks
