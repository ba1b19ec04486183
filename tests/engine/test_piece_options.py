"""Search options stay with their own sentences, however pieces are mixed or split."""

import json
import pickle

from ccgparse.decoders.options import SearchOptions
from ccgparse.engine.messages import Setup
from ccgparse.engine.pieces import single_sentences
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.pipeline import Pipeline

SENTENCES = ["Owls hunt mice.", "Ada saw the man with the telescope."]


def test_a_wide_beam_does_not_reach_its_neighbours_in_the_tagger_process(shipped_model, parser):
    tagger = Pipeline(Setup(shipped_model.path, "cpu", searches=False))
    outputs = Output(), Output(search=SearchOptions(nbest=2, beam=1e-12))
    group = [tagger.divide(Source("sentences", SENTENCES), output, 1).pieces[0] for output in outputs]
    usual, wide = beams = tagger.tag(group)
    assert tagger.tag(group[:1]) == [usual]
    assert len(pickle.loads(wide).categories.numbers) > len(pickle.loads(usual).categories.numbers)
    tagged = [piece._replace(beam=scores) for piece, scores in zip(group, beams, strict=True)]
    finished = Pipeline(Setup(shipped_model.path, tags=False)).finish(tagged)
    assert ["alternatives" in json.loads(records[0]) for records in finished] == [False, True]


def test_the_tagger_process_gives_pos_to_a_parse_model(shipped_model, parser):
    tagger = Pipeline(Setup(shipped_model.path, "cpu", searches=False))
    worker = Pipeline(Setup(shipped_model.path, tags=False))

    def tagged(*outputs):
        group = [tagger.divide(Source("sentences", SENTENCES), output, 1).pieces[0] for output in outputs]
        return [piece._replace(beam=scores) for piece, scores in zip(group, tagger.tag(group), strict=True)]

    combined, ranked = (Output(search=SearchOptions(**o)) for o in ({"decoder": "combined"}, {"nbest": 2}))
    assert len(pickle.loads(tagged(combined)[0].beam).pos) == 12
    # The last two meet in one batch, though only one was tagged in company that needed POS.
    finished = worker.finish([*tagged(combined, ranked), *tagged(ranked)])
    assert [[json.loads(record)["status"] for record in records] for records in finished] == [
        ["parsed"] * 2
    ] * 3


def test_sentences_that_are_retried_alone_keep_their_constraints(shipped_model, parser):
    pipeline = Pipeline(Setup(shipped_model.path))
    source = Source("sentences", SENTENCES, constraints=[{"spans": [[0, 2], [1, 3]]}, None])
    (piece,) = pipeline.divide(source, Output(), 1).pieces
    longer, shorter = (record for (record,) in pipeline.finish(single_sentences(piece)))
    assert [shorter, longer] == pipeline.run(source, Output())
    assert json.loads(shorter)["status"] == "fragments"
    assert pipeline.run(source.part(1, 2), Output()) == [longer]
