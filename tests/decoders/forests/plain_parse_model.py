"""The parse model with nothing packed or compiled: every tree in turn, and each tree's features.

It also fixes the features' hashes, on which saved parse models depend.
"""

import math
import random
import zlib
from collections import Counter, defaultdict
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from ccgparse.decoders.forests.decoder import ChartDecoder
from ccgparse.decoders.forests.model import ParseModel
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation, leaves
from ccgparse.text.batch import from_tokens
from tests.decoders.astar.test_optimality import LEXICON, PENALTY, random_sentences
from tests.decoders.astar.test_search_options import AMBIGUOUS, RULES, TABLES
from tests.decoders.toy_grammar import make_beam, read_tagged

POS_TAGS = ("NN", "VB", "IN")
TAGGER_WEIGHT = 0.7


class Sentence(NamedTuple):
    words: tuple[str, ...]
    pos: tuple[str, ...]
    tags: tuple[tuple[tuple[int, float], ...], ...]


class Tree(NamedTuple):
    derivation: Derivation
    head: int
    tag_score: float  # from 0 for each word's best tag
    features: Counter


def inputs(sentences):
    scores = make_beam([tags for sentence in sentences for tags in sentence.tags])
    pos = np.array([POS_TAGS.index(tag) for sentence in sentences for tag in sentence.pos], np.uint8)
    return from_tokens([sentence.words for sentence in sentences]), scores._replace(labels={"pos": pos})


@cache
def sentences():
    """Random ones, and ones with attachments, coordination and extraction; each has several parses."""
    generator = random.Random(0)
    lattices = random_sentences(20, 120)
    for text in AMBIGUOUS:
        own = [LEXICON.index(category) for category in read_tagged(text)[1]]
        others = [generator.choice([n for n in range(len(LEXICON)) if n != tag]) for tag in own]
        lattices.append([[(tag, 0.6), (other, 0.3)] for tag, other in zip(own, others, strict=True)])
    found = [
        Sentence(
            tuple(generator.choices(["owl", "barn", "sees", ";"], k=len(tags))),
            tuple(generator.choices(POS_TAGS, k=len(tags))),
            tuple(map(tuple, tags)),
        )
        for tags in lattices
    ]
    return [sentence for sentence in found if len(every_parse(sentence)) > 1]


def random_model(seed, decoder="combined"):
    """A fifth of the features have no weight, as features unseen in training do."""
    generator = np.random.default_rng(seed)
    keys = np.array(sorted({k for s in sentences() for tree in every_parse(s) for k in tree.features}))
    keys = keys[generator.random(len(keys)) < 0.8].astype(np.uint32)
    weights = generator.normal(0, 0.3, len(keys)).astype(np.float32)
    return ParseModel(decoder=decoder, keys=keys, weights=weights, tagger_weight=TAGGER_WEIGHT)


def whole_decoder(model, **options):
    """It prunes nothing, and has no prior on attachments."""
    searcher = ChartDecoder(TABLES, model, POS_TAGS, margin=math.inf, beams=(), **options)
    searcher.scorer = searcher.scorer._replace(attachment_weight=0.0)
    return searcher


def scores(sentence, keys, weights):
    weight = dict(zip(keys.tolist(), weights.tolist(), strict=True))
    return np.array(
        [
            TAGGER_WEIGHT * tree.tag_score + sum(weight.get(k, 0) * n for k, n in tree.features.items())
            for tree in every_parse(sentence)
        ]
    )


@cache
def every_parse(sentence):
    @cache
    def cell(start, end):
        pending = []
        for tag, probability in sentence.tags[start] if end == start + 1 else ():
            score = math.log(probability / max(p for _, p in sentence.tags[start]))
            features = _with_head(sentence, start, 0, _name(tag))
            pending.append(
                (
                    tag,
                    Tree(
                        Derivation.leaf(_category(tag), sentence.words[start], "XX", start),
                        start,
                        score,
                        features,
                    ),
                )
            )
        for split in range(start + 1, end):
            for left, firsts in cell(start, split).items():
                for right, seconds in cell(split, end).items():
                    for state, _, head_is_left, _, pays in RULES.get((left, right), ()):
                        names = (_name(left), _name(right), _name(state))
                        pending += [
                            (state, _join(sentence, state, names, (first, second), head_is_left, pays))
                            for first in firsts
                            for second in seconds
                        ]
        found = defaultdict(list)
        for child, tree in pending:  # grows as it is read
            found[child].append(tree)
            for state, *_ in RULES.get((child, len(TABLES.states)), ()):
                pending.append(
                    (state, _join(sentence, state, (_name(child), 0, _name(state)), (tree,), True, 1))
                )
        return found

    return [
        tree._replace(
            features=tree.features
            + _with_head(sentence, tree.head, 1, _name(state))
            + _dependency_features(sentence, tree.derivation)
        )
        for state, trees in cell(0, len(sentence.words)).items()
        if TABLES.states[state]["is_root"]
        for tree in trees
    ]


def _join(sentence, state, names, children, head_is_left, pays):
    head = children[0 if head_is_left else 1].head
    return Tree(
        Derivation.node(_category(state), tuple(child.derivation for child in children), head_is_left),
        head,
        sum(child.tag_score for child in children) - PENALTY * pays,
        sum((child.features for child in children), _with_head(sentence, head, 2, *names)),
    )


def _with_head(sentence, head, *parts):
    ends = (-1, _word(sentence.words[head]), _crc(sentence.pos[head]))
    return Counter(_key(*parts, end) for end in ends)


def _dependency_features(sentence, derivation):
    links, categories = dependencies_of(derivation), [leaf.category.text for leaf in leaves(derivation)]
    conjuncts, features = Counter(link[:2] for link in links), Counter()
    for head, slot, argument, _ in links:
        (word, other_word), (pos, other_pos) = (
            [_word(sentence.words[i]) for i in (head, argument)],
            [_crc(sentence.pos[i]) for i in (head, argument)],
        )
        inside, is_rightward = slice(min(head, argument) + 1, max(head, argument)), argument > head
        band = sum(abs(head - argument) >= least for least in (1, 2, 3, 4, 7, 11, 21))
        distance = band if is_rightward else -band
        marks, verbs = sentence.words[inside].count(";"), sentence.pos[inside].count("VB")
        between = 100 + 9 * is_rightward + 3 * min(marks, 2) + min(verbs, 2)
        pairs = [(own, other) for own in (word, pos) for other in (other_word, other_pos, distance, between)]
        for parts in (*pairs, (pos, other_pos, distance)):
            features[_key(3, _crc(categories[head]), slot, *parts)] += 1 / conjuncts[head, slot]
    return features


def _category(state):
    return parse_category(TABLES.category_names[TABLES.states[state]["category"]])


@cache
def _name(state):
    return _crc(_category(state).text)


def _crc(name):
    return zlib.crc32(name.replace("[nb]", "").encode())


@cache
def _word(word):
    return reduce(_mix, map(ord, word), 0)


@cache
def _key(*parts):
    return max(reduce(_mix, parts, 0) >> 32, 1)


def _mix(bits, value):
    mixed = (bits + value + 1) * 0x5851F42D4C957F2D % 2**64
    return (mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D % 2**64
