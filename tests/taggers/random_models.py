"""Small models with random weights, and the plain network's answers for them."""

import random
from dataclasses import replace
from itertools import pairwise, product

import numpy as np
import safetensors.numpy
import torch

from ccgparse.model.folder import UD_FILE, ModelFolder
from ccgparse.model.scores import ARC_BEAM, ARCS, ENTITIES, POS
from ccgparse.model.settings import PAPER_NETWORK, PEEPHOLES, NetworkSettings
from ccgparse.taggers.lstm.network import Supertagger
from ccgparse.taggers.packing import pack
from ccgparse.text.batch import from_tokens
from ccgparse.text.features import Vocabulary, affix_names

KNOWN = ["the", "owl", "hunts", "mice", "at", "night", ",", ".", "0000", "quietly", "naive"]
SPELLINGS = [*KNOWN, "The", "OWL", "1997", "naïve", "hunting", "owls", "Ωmega", "🦉", "x"]

# No size is a multiple of a vector's width.
SMALL = NetworkSettings(word_size=7, affix_size=3, shape_size=2, state_size=19, hidden_size=21, arc_size=11)
VARIANTS = {
    **{
        f"{peepholes}-{'crossed' if crossed else 'apart'}": replace(
            SMALL, peepholes=peepholes, cross_feed=crossed
        )
        for peepholes, crossed in product(PEEPHOLES, (True, False))
    },
    "one-layer": replace(SMALL, layers=1, shape_size=0),
    "three-layers": replace(SMALL, layers=3),
    "paper": PAPER_NETWORK,
    "default": NetworkSettings(),
}


def made_up_tags(pos_tags, entity_tags):
    return {POS: [f"P{i}" for i in range(pos_tags)], ENTITIES: [f"B-{i}" for i in range(entity_tags)]}


def random_network(settings, vocabulary, pos_tags=5, entity_tags=7):
    torch.manual_seed(0)
    network = Supertagger(
        settings,
        word_rows=vocabulary.word_rows,
        affix_rows=vocabulary.affix_rows,
        categories=37,
        tags=made_up_tags(pos_tags, entity_tags),
    )
    with torch.no_grad():
        for parameter in network.parameters():  # peepholes and biases start at zero
            parameter += torch.randn_like(parameter) * (
                0.3 if parameter.dim() == 1 else 0.5 / settings.state_size**0.5
            )
        network.output.weight *= 8  # scores as far apart as a trained model's
        if network.arcs:
            network.arcs.additive *= 4
    return network


def known_vocabulary():
    return Vocabulary(KNOWN, sorted({name for word in KNOWN for name in affix_names(word)}))


def random_model(path, settings=SMALL, pos_tags=5, entity_tags=7):
    vocabulary = known_vocabulary()
    weights = random_network(settings, vocabulary, pos_tags, entity_tags).state_dict()
    ModelFolder(
        path=path,
        name="random",
        categories=[f"C{i}" for i in range(37)],
        tags=made_up_tags(pos_tags, entity_tags),
        settings=settings,
        training={},
    ).write(vocabulary, {name: value.numpy() for name, value in weights.items()})
    return ModelFolder.open(path)


def with_random_reduction(folder, size=32):
    """The folder, opened again with a UD file that holds only the layer that taggers apply."""
    chance, inputs = np.random.default_rng(0), 2 * folder.settings.state_size
    layer = {
        "reduce.weight": chance.normal(0, inputs**-0.5, (size, inputs)),
        "reduce.bias": chance.normal(size=size),
    }
    (folder.path / UD_FILE).unlink(missing_ok=True)
    safetensors.numpy.save_file(
        {name: a.astype(np.float16) for name, a in layer.items()}, folder.path / UD_FILE
    )
    return ModelFolder.open(folder.path)


def random_batch(count, longest=30, seed=0):
    chance = random.Random(seed)
    return from_tokens([chance.choices(SPELLINGS, k=chance.randint(0, longest)) for _ in range(count)])


@torch.no_grad()
def plain_states(folder, batch):
    network = Supertagger.load(folder)
    words, step_sizes = pack(batch.sentence_bounds[:-1], batch.lengths)
    features = torch.from_numpy(folder.read_vocabulary().features(batch)[words])
    return network, network.encode(network.embed(features), step_sizes.tolist())[np.argsort(words)]


@torch.no_grad()
def plain_scores(folder, batch):
    """Every word's log probabilities, and its best POS tag."""
    network, states = plain_states(folder, batch)
    return network.score(states).log_softmax(dim=1).numpy(), network.pos(states).argmax(dim=1).numpy()


def assert_beam_matches(beam, expected, width, tolerance):
    scores, pos = expected
    assert_lists_match(beam.categories, scores, width, tolerance)
    assert beam.pos.dtype == np.uint8
    assert (beam.pos == pos).mean() >= 0.99


@torch.no_grad()
def assert_arcs_and_entities_match(scores, folder, batch, tolerance):
    network, states = plain_states(folder, batch)
    assert scores.labels[ENTITIES].dtype == np.uint8
    assert (
        scores.labels[ENTITIES] == network.label_logits(ENTITIES, states).argmax(dim=1).numpy()
    ).mean() >= 0.99
    assert (ARCS in scores.lists) == folder.has_arcs
    if folder.has_arcs:
        by_distance = np.full((len(states), batch.lengths.max()), -np.inf)
        for start, stop in pairwise(np.unique(batch.sentence_bounds)):
            by_head = network.arcs(states[None, start:stop])[0].log_softmax(dim=1).numpy()
            for word, row in enumerate(by_head):
                by_distance[start + word, : word + 1] = row[word::-1]
        assert_lists_match(scores.lists[ARCS], by_distance, ARC_BEAM, tolerance)


def assert_lists_match(lists, scores, width, tolerance):
    """The lists hold what they should, with the right scores, best first."""
    counts = lists.sizes
    assert [column.dtype for column in lists] == [np.int16, np.float32, np.int32]
    assert len(counts) == len(scores)
    assert counts.min() >= 1
    words = np.repeat(np.arange(len(scores)), counts)
    np.testing.assert_allclose(lists.scores, scores[words, lists.numbers], atol=tolerance)
    assert (np.diff(lists.scores)[np.diff(words) == 0] <= 0).all()
    kept = np.zeros(scores.shape, bool)
    kept[words, lists.numbers] = True
    assert kept.sum() == len(lists.numbers)
    margin = scores - scores.max(axis=1, keepdims=True) - np.log(width)
    assert kept[margin > 2 * tolerance].all()
    assert not kept[margin < -2 * tolerance].any()
