"""The kernels against a plain model that is written with tuples and dictionaries."""

import math
from collections import Counter
from itertools import product

import numpy as np
import pytest

from ccgparse.taggers.maxent.marginals import MarkovTagger
from ccgparse.taggers.maxent.model import MarkovModel
from ccgparse.taggers.maxent.templates import COLUMNS, POS_COLUMN, TAG_COLUMN, compile_templates, feature_keys
from ccgparse.text.batch import bounds_of
from ccgparse.training.maxent.fitting import Labelled, find_events, run_epoch

N_TAGS = 4
TEMPLATES = {
    "word": [("word", 0)],
    "pos": [("pos", 0)],
    "word-2": [("word", -2)],
    "pos-1 pos+2": [("pos", -1), ("pos", 2)],
    "tag-1": [("tag", -1)],
    "tag-2 tag-1": [("tag", -2), ("tag", -1)],
    "tag-2 word+1": [("tag", -2), ("word", 1)],
}
DICTIONARY_WORDS = 3


def random_sentences(random, lengths):
    """Each word and each POS has only some of the tags, so that the dictionary matters."""

    def token():
        word = int(random.integers(6))
        return {"word": word, "pos": word % 3, "tag": (word + int(random.integers(2))) % N_TAGS}

    return [[token() for _ in range(length)] for length in lengths]


def labelled(sentences):
    tokens = [token for sentence in sentences for token in sentence]
    attributes = np.full((len(tokens), len(COLUMNS)), -1, np.int32)
    attributes[:, 0], attributes[:, POS_COLUMN] = ([t[name] for t in tokens] for name in ("word", "pos"))
    tags = np.array([token["tag"] for token in tokens], np.int16)
    return Labelled(attributes, bounds_of([*map(len, sentences)]), tags, np.ones(len(tokens), np.int64))


def features(sentence, i):
    return [
        (name, *(sentence[i + by][column] if 0 <= i + by < len(sentence) else None for column, by in parts))
        for name, parts in TEMPLATES.items()
    ]


def entry_numbers(sentences, events):
    """Where the kernels keep the weight of each (feature, tag)."""
    data = labelled(sentences)
    data.attributes[:, TAG_COLUMN] = data.tags
    keys = feature_keys(compile_templates(list(TEMPLATES)), data.attributes, data.bounds).ravel().tolist()
    names = [name for sentence in sentences for i in range(len(sentence)) for name in features(sentence, i)]
    named = dict(zip(keys, names, strict=True))
    assert len(named) == len(set(names)) == len(set(zip(keys, names, strict=True)))
    return {
        (named[key], int(events.tags[entry])): entry
        for row, key in enumerate(events.keys.tolist())
        for entry in range(events.bounds[row], events.bounds[row + 1])
    }


def local_probability(weights, sentence, i):
    scores = [sum(weights.get((f, tag), 0) for f in features(sentence, i)) for tag in range(N_TAGS)]
    return math.exp(scores[sentence[i]["tag"]]) / sum(map(math.exp, scores))


def enumerated_marginals(weights, sentence, outside):
    marginals = np.zeros((len(sentence), N_TAGS))
    for tags in product(range(N_TAGS), repeat=len(sentence)):
        tagged, weight = [token | {"tag": tag} for token, tag in zip(sentence, tags, strict=True)], 1.0
        for i, token in enumerate(tagged):
            column = "word" if 1 <= token["word"] <= DICTIONARY_WORDS else "pos"
            is_listed = ((column, token[column]), token["tag"]) in weights
            weight *= local_probability(weights, tagged, i) * (1 if is_listed else outside)
        marginals[range(len(sentence)), tags] += weight
    return marginals / marginals.sum(axis=1, keepdims=True)


def random_model(random, outside):
    sentences = random_sentences(random, [5] * 25)
    events = find_events(labelled(sentences), list(TEMPLATES), N_TAGS, 1)
    values = random.normal(size=len(events.tags)).astype(np.float16)
    model = MarkovModel(
        list(TEMPLATES), N_TAGS, DICTIONARY_WORDS, outside, events.keys, events.bounds, events.tags, values
    )
    return model, {name: float(values[entry]) for name, entry in entry_numbers(sentences, events).items()}


@pytest.mark.parametrize(("seed", "outside"), [(0, 0.2), (1, 1e-6), (2, 1.0)])
def test_marginals_are_the_sums_over_all_sequences(seed, outside):
    random = np.random.default_rng(seed)
    model, weights = random_model(random, outside)
    sentences = random_sentences(random, [5, 1, 0, 2, 4, 3])
    expected = np.concatenate([enumerated_marginals(weights, s, outside) for s in sentences if s])
    data = labelled(sentences)
    exact = MarkovTagger(model, least_share=1e-300).marginals(data.attributes, data.bounds)
    np.testing.assert_allclose(exact, expected, rtol=1e-5)
    np.testing.assert_allclose(
        MarkovTagger(model).marginals(data.attributes, data.bounds), expected, atol=0.02
    )


@pytest.mark.parametrize("least_share", [0.01, 0.3, 1.0])
def test_pruning_leaves_a_distribution_that_rules_nothing_out(least_share):
    random = np.random.default_rng(0)
    data = labelled(random_sentences(random, [2000, 3]))
    marginals = MarkovTagger(random_model(random, 1e-3)[0], least_share).marginals(
        data.attributes, data.bounds
    )
    np.testing.assert_allclose(marginals.sum(axis=1), 1)
    assert marginals.min() > 0


def test_a_feature_gets_weights_for_the_tags_seen_with_it():
    sentences = random_sentences(np.random.default_rng(0), [1, 2, 6, 6, 6])
    seen = [(f, s[i]["tag"]) for s in sentences for i in range(len(s)) for f in features(s, i)]
    counts = Counter(feature for feature, _ in seen)
    events = find_events(labelled(sentences), list(TEMPLATES), N_TAGS, 2)
    assert (
        set(entry_numbers(sentences, events)) == {pair for pair in seen if counts[pair[0]] >= 2} != set(seen)
    )


def test_an_epochs_steps_add_up_to_the_gradient():
    random, precision = np.random.default_rng(0), 0.7
    sentences, copies = random_sentences(random, [1, 4, 5, 3]), [1, 3, 1, 2]
    data = labelled(sentences)._replace(copies=np.repeat(copies, [*map(len, sentences)]))
    events = find_events(data, list(TEMPLATES), N_TAGS, 1)
    numbers = entry_numbers(sentences, events)

    def loss(values):
        weights = {name: values[entry] for name, entry in numbers.items()}
        listed = (sentence for sentence, n in zip(sentences, copies, strict=True) for _ in range(n))
        return -sum(math.log(local_probability(weights, s, i)) for s in listed for i in range(len(s)))

    def objective(values):
        return loss(values) + precision * (values**2).sum() / 2

    values = random.normal(size=len(numbers))
    gradient = [(objective(values + h) - objective(values - h)) / 2e-5 for h in 1e-5 * np.eye(len(values))]
    # With so large a sum of squares, AdaGrad is plain descent at a rate of 1e-7.
    weights = np.stack([values, np.full(len(values), 1e14)], axis=1)
    order = np.repeat(np.arange(len(events.answers)), events.copies)
    assert run_epoch(events, order, weights, np.empty(N_TAGS), 1.0, precision) == pytest.approx(loss(values))
    np.testing.assert_allclose((values - weights[:, 0]) * 1e7, gradient, atol=1e-4)


@pytest.mark.parametrize("name", ["tag", "tag+1", "word+3", "colour", "", "pos pos-1 pos-2 pos+1 pos+2"])
def test_a_template_cannot_look_outside_the_window_or_at_later_tags(name):
    with pytest.raises(ValueError, match="not a feature template"):
        compile_templates([name])
