"""Labelling raw text shard by shard, and mixing it with the gold data."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from ccgparse.training.tritraining.decoding import SupertagParser
from ccgparse.training.tritraining.silver import Agreement, agree, agreed_sentence, disputed_sentences
from ccgparse.training.tritraining.votes import Vote, Voter, Words, ballot_of
from ccgparse.treebank.corpus import Corpus
from ccgparse.treebank.tagged import TaggedSentence

SHARD_SENTENCES = 2000

_MIN_COUNT = 5  # of a category or a rule instance that only parsers' output attests


def label(
    texts: Sequence[Sequence[Words]],
    gold: Corpus,
    voters: tuple[Voter, Voter],
    work: Path,
    *,
    agreed_only: bool = False,
    report: Callable[[str], None],
) -> Corpus:
    """The model-labelled sentences, with the rule counts of the gold data too."""
    agreed: list[TaggedSentence] = []
    disputes: list[tuple[Words, Vote, Vote]] = []
    agreement, rules = Agreement(), Counter[tuple[str, str]]()
    categories = Counter(category for sentence in gold.sentences for category in sentence.categories)
    shards = [shard for text in texts for shard in _shards(text)]
    for number, shard in enumerate(shards, start=1):
        ballots = [ballot_of(voter, shard, work) for voter in voters]
        rules.update(ballots[0].rule_counts + ballots[1].rule_counts)
        for words, first, second in zip(shard, ballots[0].votes, ballots[1].votes, strict=True):
            agreement.add(words, agree(first, second))
            categories.update(second.categories or first.categories)
            if agree(first, second):
                agreed.append(agreed_sentence(words, first, second))
            elif not agreed_only:
                disputes.append((words, first, second))
        report(f"shard {number}/{len(shards)}: {agreement}")
    rule_counts = gold.rule_counts + Counter({pair: n for pair, n in rules.items() if n >= _MIN_COUNT})
    known = [category for category, count in categories.most_common() if category and count >= _MIN_COUNT]
    soft = disputed_sentences(disputes, SupertagParser(known, rule_counts), known)
    return Corpus([*agreed, *soft], rule_counts)


def check_agreement(dev: Sequence[TaggedSentence], voters: tuple[Voter, Voter], work: Path) -> str:
    """How often the parsers agree on gold sentences, and how right they are when they do."""
    agreement, right = Agreement(), 0
    sentences = [sentence.words for sentence in dev]
    votes = [
        [v for shard in _shards(sentences) for v in ballot_of(voter, shard, work).votes] for voter in voters
    ]
    for sentence, first, second in zip(dev, *votes, strict=True):
        agreement.add(sentence.words, agree(first, second))
        if agree(first, second):
            right += sum(a == b for a, b in zip(first.categories, sentence.categories, strict=True))
    return f"{agreement}; {right / max(agreement.agreed_words, 1):.1%} of the agreed supertags are right"


def _shards(sentences: Sequence[Words]) -> Iterator[Sequence[Words]]:
    return (sentences[start : start + SHARD_SENTENCES] for start in range(0, len(sentences), SHARD_SENTENCES))
