"""The paper's tri-training data: raw sentences to which two other parsers give the same supertags."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ccgparse.decoders.astar.decoder import AStarDecoder
from ccgparse.experiments.folder import ExperimentFolder
from ccgparse.experiments.settings import ExperimentSettings
from ccgparse.experiments.treebank import Treebank
from ccgparse.grammar.tables import Tables
from ccgparse.model.folder import ModelFolder
from ccgparse.model.scores import DEFAULT_BEAM, POS
from ccgparse.taggers import Tagger
from ccgparse.text.batch import from_tokens
from ccgparse.training.tritraining.decoding import decoded
from ccgparse.training.tritraining.labelling import SHARD_SENTENCES
from ccgparse.training.tritraining.raw_text import sample_sentences
from ccgparse.training.tritraining.silver import Agreement, agree, agreed_sentence
from ccgparse.training.tritraining.votes import Ballot, Vote, Voter, Words, ballot_of
from ccgparse.treebank.tagged import TaggedSentence

_MAX_STEPS = 30_000  # two parsers seldom agree on a sentence that needs more


class SearchVoter:
    """A tagger and A*."""

    def __init__(self, key: str, folder: ModelFolder, tagger: Tagger, tables: Tables) -> None:
        self.key = key
        self._tagger, self._pos_tags, self._names = tagger, folder.pos_tags, tables.category_names
        self._searcher = AStarDecoder(tables, max_steps=_MAX_STEPS)

    def vote(self, sentences: Sequence[Words]) -> Ballot:
        batch = from_tokens(sentences)
        scores = self._tagger.tag(batch, DEFAULT_BEAM, [POS] if self._pos_tags else [])
        parses = decoded(batch, self._searcher.decode(batch, scores).parses, self._names)
        pos, spans = [self._pos_tags[tag] for tag in scores.pos.tolist()], pairwise(batch.sentence_bounds)
        votes = [Vote(parse, pos[a:b], []) for parse, (a, b) in zip(parses, spans, strict=True)]
        return Ballot(votes, Counter())


def raw_sentences(settings: ExperimentSettings, treebank: Treebank) -> list[Words]:
    """Raw text may share a source with the treebank, so held-out sentences are taken out of it."""
    held_out = {_letters(words) for words in (*treebank.words("dev"), *treebank.words("test"))}
    samples = (sample_sentences(path, settings.raw_words) for path in settings.raw)
    return [words for sample in samples for words in sample if _letters(words) not in held_out]


def agreed_sentences(
    sentences: Sequence[Words], first: Voter, second: Voter, folder: ExperimentFolder
) -> list[TaggedSentence]:
    agreed, agreement = [], Agreement()
    for start in range(0, len(sentences), SHARD_SENTENCES):
        shard = sentences[start : start + SHARD_SENTENCES]
        ballots = [ballot_of(voter, shard, folder.path).votes for voter in (first, second)]
        for words, one, other in zip(shard, *ballots, strict=True):
            agreement.add(words, agree(one, other))
            if agree(one, other):
                agreed.append(agreed_sentence(words, one, other))
        folder.report(str(agreement))
    return agreed


def _letters(words: Sequence[str]) -> str:
    """What two tokenisations of one sentence share."""
    return "".join(filter(str.isalnum, "".join(words))).lower()
