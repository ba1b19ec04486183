"""Scores against CoNLL-U: POS tags, lemmas and sentence breaks."""

from collections.abc import Sequence
from itertools import accumulate

from ccgparse.evaluation.measures import Report, accuracy, precision_and_recall
from ccgparse.text.lemmas import Lemmatiser
from ccgparse.text.splitter import split_text
from ccgparse.treebank.conllu import ConlluSentence, ConlluWord


def score_words(words: Sequence[ConlluWord], tags: Sequence[str], lemmatiser: Lemmatiser) -> Report:
    """Lemmas come from the predicted tags. Words with no gold value are left out."""
    tagged = list(zip(words, tags, strict=True))
    pairs = [(word.lemma, lemmatiser.lemma(word.form, tag)) for word, tag in tagged if word.lemma]
    rows = [
        {"field": "pos", **accuracy(word.pos == tag for word, tag in tagged if word.pos)},
        {"field": "lemmas", **accuracy(gold == lemma for gold, lemma in pairs)},
        {"field": "lemmas, any case", **accuracy(gold.lower() == lemma.lower() for gold, lemma in pairs)},
    ]
    return {"words": rows}


def score_sentence_breaks(sentences: Sequence[ConlluSentence]) -> Report:
    """Join each paragraph's sentences with a space. A paragraph's own ends are given, so not scored."""
    paragraphs: list[list[str]] = [[]]
    for sentence in sentences:
        if sentence.starts_paragraph:
            paragraphs.append([])
        if sentence.text:
            paragraphs[-1].append(sentence.text)
    if not any(paragraphs):
        return {}
    correct = predicted = gold = 0
    for texts in paragraphs:
        batch = split_text(" ".join(texts))
        found = set(batch.offsets[batch.sentence_bounds[1:-1], 0].tolist())
        wanted = set(accumulate(len(text) + 1 for text in texts[:-1]))
        correct, predicted, gold = correct + len(found & wanted), predicted + len(found), gold + len(wanted)
    return {"sentence_breaks": [precision_and_recall(correct=correct, predicted=predicted, gold=gold)]}
