"""A treebank in which a second preposition attaches to "barns" and never to "woods"."""

import random

NOUNS = ("owls", "mice", "cats", "voles")
PLACES = ("barns", "woods")


def leaf(word, pos, category):
    return f"(<L {category} {pos} {pos} {word} {category}>)"


def node(category, head, *children):
    return f"(<T {category} {head} {len(children)}> {' '.join(children)} )"


def noun(word):
    return node("NP", 0, leaf(word, "NNS", "N"))


def modified(host, place):
    return node("NP", 0, host, node(r"NP\NP", 0, leaf("of", "IN", r"(NP\NP)/NP"), place))


def derivation(chance):
    thing, shape = noun(chance.choice(NOUNS)), chance.randrange(4)
    if shape == 1:
        thing = modified(thing, noun(chance.choice(PLACES)))
    elif shape == 2:
        thing = modified(thing, modified(noun("barns"), noun("hills")))
    elif shape == 3:
        thing = modified(modified(thing, noun("woods")), noun("hills"))
    phrase = node(r"S[dcl]\NP", 0, leaf(chance.choice(("hunt", "hear")), "VBP", r"(S[dcl]\NP)/NP"), thing)
    return node("S[dcl]", 1, noun(chance.choice(NOUNS)), phrase)


def auto_text(documents, sentences_each, name="doc"):
    chance = random.Random(name)
    ids = (f"{name}{document}.{n}" for document in range(documents) for n in range(1, sentences_each + 1))
    return "".join(f"ID={sentence}\n{derivation(chance)}\n" for sentence in ids)


def raw_text():
    pairs = [(first, second) for first in (*NOUNS, *PLACES) for second in NOUNS]
    return "".join(f"{first} hunt {second} of barns\n" for first, second in pairs)
