import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin

from ccgparse import InputError, ModelError

# spaCy loads every installed plug-in, and that of the extra `large` warns as it is imported.
pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated:DeprecationWarning")

TEXT = "Birds sing.  The well-fed owls\n\nhunt mice that they can't see."


@pytest.fixture(scope="module")
def nlp(shipped_model, parser):
    """The component is found by its entry point: nothing here imports it."""
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    pipeline.add_pipe("ccgparse", config={"model": str(shipped_model.path), "device": "cpu", "nbest": 2})
    return pipeline


def annotations(doc):
    arguments = [[(a.slot, a.token.text, a.long_range) for a in token._.ccg_arguments] for token in doc]
    return [span._.ccg.to_dict() for span in doc.sents], [token._.ccg_category for token in doc], arguments


def test_it_parses_spacys_tokens_by_sentence(nlp, parser):
    doc = nlp(TEXT)
    assert len(list(doc.sents)) == 2
    assert {token._.ccg_category for token in doc if token.is_space} == {None}
    for span in doc.sents:
        words = [token for token in span if not token.is_space]
        (wanted,) = parser.parse(tokens=[[word.text for word in words]], nbest=2)
        assert (span._.ccg.words, span._.ccg.tree) == (wanted.words, wanted.tree)
        assert len(span._.ccg.alternatives) == len(wanted.alternatives)
        assert [word._.ccg_category for word in words] == span._.ccg.categories == wanted.categories
        found = {(w.i, a.slot, a.token.i, a.long_range) for w in words for a in w._.ccg_arguments}
        assert found == {
            (words[d.head].i, d.slot, words[d.argument].i, d.long_range) for d in wanted.dependencies
        }
        assert found
    assert doc[0:2]._.ccg is doc[1:3]._.ccg is doc[0:0]._.ccg is None


def test_pipe_keeps_order_and_survives_sentences_without_a_parse(nlp):
    texts = [TEXT, "", " \n", "owls " * 251, "Owls hunt."]
    docs = list(nlp.pipe(texts, batch_size=2))
    assert [annotations(doc) for doc in docs] == [annotations(nlp(text)) for text in texts]
    assert [doc[:]._.ccg.status for doc in docs[2:4]] == ["empty", "too_long"]
    assert docs[3][0]._.ccg_category is None


def test_results_survive_saving_cutting_and_joining(nlp):
    doc = nlp(TEXT)
    saved = DocBin(docs=[doc], store_user_data=True).to_bytes()
    (restored,) = DocBin().from_bytes(saved).get_docs(nlp.vocab)
    assert annotations(restored) == annotations(doc)
    parts = [span.as_doc(copy_user_data=True) for span in doc.sents]
    assert annotations(Doc.from_docs(parts)) == annotations(doc)


def test_the_pipeline_can_be_saved_and_pickled(nlp, tmp_path):
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert annotations(copy(TEXT)) == annotations(nlp(TEXT))


def test_it_finds_sentences_where_nothing_else_has(nlp):
    text = "\ufeff“Dr. Lee left.”\r\n\r\nA heading 🦉\n\n\u200bOwls hunt.\xa0Mice run"
    doc = nlp(text, disable=["sentencizer"])
    assert [span.text.split()[-1] for span in doc.sents] == ["left.”", "🦉", "hunt.", "run"]
    assert all(span._.ccg for span in doc.sents)


@pytest.mark.slow
def test_other_pipelines_do_not_load_the_parser():
    code = (
        "import sys, spacy; assert spacy.blank('en').has_factory('ccgparse') and 'numba' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_decoder_is_a_setting_that_is_checked_at_once(shipped_model, parser, ambiguous_sentences):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    config = {"model": str(shipped_model.path), "device": "cpu", "decoder": "combined"}
    with pytest.raises(InputError, match="needs the decoder astar"):
        pipeline.add_pipe("ccgparse", config=config | {"nbest": 2})
    pipeline.add_pipe("ccgparse", config=config)
    found = [doc[:]._.ccg for doc in pipeline.pipe(ambiguous_sentences)]
    wanted = parser.parse(tokens=[sentence.words for sentence in found], decoder="combined")
    assert [s.dependencies for s in found] == [s.dependencies for s in wanted]


def test_entities_are_spans_of_the_document(nlp, entity_model, model_without_entities):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    config = {"device": "cpu", "entities": True}
    with pytest.raises(ModelError, match="needs entity tags"):
        pipeline.add_pipe("ccgparse", config=config | {"model": str(model_without_entities)})
    pipeline.add_pipe("ccgparse", config=config | {"model": str(entity_model)})
    doc, empty = pipeline.pipe(["The owls hunt.  We saw  Mary\nSmith with 12 owls.", ""])
    saved = DocBin(docs=[pipeline(doc)], store_user_data=True).to_bytes()
    for copy in (doc, *DocBin().from_bytes(saved).get_docs(pipeline.vocab)):
        spans = [(span.text, span.label_) for span in copy.spans["ccg_entities"]]
        assert spans == [("Mary\nSmith", "PERSON"), ("12", "CARDINAL")]
    assert not doc.ents and not empty.spans["ccg_entities"] and not nlp(TEXT).spans


def test_more_fields_and_filling_what_the_pipeline_lacks(shipped_model, parser):
    nlp = spacy.blank("en")
    nlp.add_pipe("sentencizer")
    config = {"model": str(shipped_model.path), "device": "cpu", "fields": ["predicates"], "fill": True}
    nlp.add_pipe("ccgparse", config=config)
    doc = nlp("Mary Smith hunted mice.")
    assert next(doc.sents)._.ccg.predicates[0].lemma == "hunt"
    assert [(word.tag_, word.lemma_) for word in doc[2:4]] == [("VBD", "hunt"), ("NNS", "mouse")]
    assert [(entity.text, entity.label_) for entity in doc.ents] == [("Mary Smith", "PERSON")]
    _, second = nlp("Hello. Old  owls hunted in Kent.").sents
    (hunt,) = second._.ccg.predicates
    parts = [second.text[slice(*part.offsets)] for part in (hunt, *hunt.arguments, *hunt.modifiers)]
    assert parts == ["hunted", "Old  owls", "Kent"]
    tagged = nlp.make_doc("Owls hunted.")
    tagged[0].tag_ = "mine"
    assert [(word.tag_, word.lemma_) for word in nlp(tagged)[:2]] == [("mine", "owl"), ("", "hunt")]
