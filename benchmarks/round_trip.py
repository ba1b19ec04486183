"""How many of the teacher's subjects, objects and conjuncts survive conversion and extraction.

    python -m benchmarks.round_trip LABELLED_FILE... [--held-out] [--model DIR] [--errors N]

With --model, its parses stand in for the converted trees. Errors are listed by frequency, each with its
shortest example. The teacher errs too, so not every disagreement is a fault.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ccgparse import Parser
from ccgparse.derivations.extraction import dependencies_of
from ccgparse.english.words import RELATIVE_PRONOUNS
from ccgparse.grammar.category import Category
from ccgparse.grammar.derivation import Derivation, leaves, walk
from ccgparse.training.teacher.annotations import Annotation, read_annotations
from ccgparse.treebank.auto import parse_auto
from ccgparse.treebank.conversion.plans import ConversionError
from models.en.recipe.labelled import is_held_out

SUBJECT, OBJECT, CONJUNCT = ROLES = ("subject", "object", "conjunct")
_ROLES = {"nsubj": SUBJECT, "nsubjpass": SUBJECT, "dobj": OBJECT, "dative": OBJECT, "conj": CONJUNCT}
# The schemes disagree on which of these words heads a phrase, so any will do.
_PARTS = ("compound", "nmod", "nummod", "quantmod", "appos")


class Link(NamedTuple):
    role: str
    head: int
    dependent: int


def teacher_links(tree: Annotation) -> Iterator[Link]:
    for word, (head, relation) in enumerate(zip(tree.heads, tree.relations, strict=True)):
        role = _ROLES.get(relation)
        if role == CONJUNCT or (role and tree.pos[head][:2] == "VB" and tree.pos[word] not in ("IN", "TO")):
            yield Link(role, head, word)


def referents(tree: Annotation, word: int) -> set[int]:
    """The word's phrase and, for a relative pronoun, those of the nouns that its clause describes."""
    found, top = {_phrase_of(tree, word)}, word
    while tree.words[word].lower() in RELATIVE_PRONOUNS and tree.heads[top] != top:
        if tree.relations[top] == "relcl":
            return found | {_first_conjunct(tree, tree.heads[top]), _phrase_of(tree, tree.heads[top])}
        top = tree.heads[top]
    return found


def _phrase_of(tree: Annotation, word: int) -> int:
    return _phrase_of(tree, tree.heads[word]) if tree.relations[word] in _PARTS else word


def _first_conjunct(tree: Annotation, word: int) -> int:
    word = _phrase_of(tree, word)
    return _first_conjunct(tree, tree.heads[word]) if tree.relations[word] == "conj" else word


def _role_of(category: Category, slot: int) -> str | None:
    """The subject is the noun phrase on the left, or else the first on the right."""
    slashes = {}
    while category.is_functor:
        if category.argument.atom == "NP":
            slashes[category.arity] = category.slash
        category = category.result
    if category.atom != "S" or not category.feature or slot not in slashes:
        return None
    subject = next((number for number in slashes if slashes[number] == "\\"), max(slashes))
    return SUBJECT if slot == subject else OBJECT


def _are_joined(tree: Annotation, derivation: Derivation, first: int, second: int) -> bool:
    lowest = [node for node in walk(derivation) if node.start <= first and second < node.end][-1]
    if len(lowest.children) < 2 or not lowest.children[1].category.conj:
        return False
    return tree.heads[first] == first or not lowest.start <= tree.heads[first] < lowest.children[0].end


def disagreements(tree: Annotation, derivation: Derivation) -> Iterator[tuple[str, Link]]:
    """Each link is "missing" from the derivation, or is "extra" though the teacher's tree rules it out."""
    categories = [leaf.category for leaf in leaves(derivation)]
    ours = [
        Link(role, head, argument)
        for head, slot, argument, _ in dependencies_of(derivation)
        if (role := _role_of(categories[head], slot))
    ]
    found, wanted = (
        {link._replace(dependent=_phrase_of(tree, link.dependent)) for link in ours},
        defaultdict(set),
    )
    for link in teacher_links(tree):
        if link.role == CONJUNCT:
            is_found = _are_joined(tree, derivation, *sorted(link[1:]))
        else:
            nouns = referents(tree, link.dependent)
            is_found = any(link._replace(dependent=noun) in found for noun in nouns)
            wanted[link[:2]] |= {_first_conjunct(tree, noun) for noun in nouns}
        if not is_found:
            yield "missing", link
    for link in ours:
        noun = _first_conjunct(tree, link.dependent)
        if (
            tree.pos[link.head][:2] == "VB"
            and noun not in wanted[link[:2]]
            and _is_ruled_out(tree, link, noun)
        ):
            yield "extra", link


def _is_ruled_out(tree: Annotation, link: Link, noun: int) -> bool:
    """The teacher shows no arguments that are shared, so only some extra ones can be judged."""
    if link.role == SUBJECT:
        return any(other[:2] == link[:2] for other in teacher_links(tree))
    is_clause = tree.pos[noun][:2] == "VB" or tree.pos[noun][0] == "W"
    is_argument = tree.relations[noun] in ("attr", "oprd", "nsubj", "nsubjpass", "expl", "dobj")
    return noun > link.head and not is_clause and not is_argument and tree.relations[link.head][:3] != "aux"


def converted(trees: Iterable[Annotation]) -> Iterator[Derivation | str]:
    """A derivation for each tree, or the reason why it has none."""
    for tree in trees:
        try:
            yield tree.derivation()
        except ConversionError as error:
            yield str(error)


def parsed(trees: Sequence[Annotation], parser: Parser) -> Iterator[Derivation | str]:
    for tree in trees:
        line = parser.render(tokens=[list(tree.words)], format="auto").splitlines()[-1]
        yield parse_auto(line) if line.startswith("(<") else "no parse"


def score(
    trees: Sequence[Annotation], derivations: Iterable[Derivation | str], errors: dict[str, list[str]]
) -> str:
    """A row of the table. Adds an example of each error to `errors`. A dropped tree misses all its links."""
    counts = Counter[str]()
    for tree, derivation in zip(trees, derivations, strict=True):
        roles = [link.role for link in teacher_links(tree)]
        counts.update(roles)
        if isinstance(derivation, str):
            counts.update(["dropped", *(f"missing {role}" for role in roles)])
            errors[f"dropped: {derivation}"].append(" ".join(tree.words))
            continue
        for fault, link in disagreements(tree, derivation):
            counts[fault if fault == "extra" else f"missing {link.role}"] += 1
            head, dependent = (f"{tree.pos[word][:2]} {tree.relations[word]}" for word in link[1:])
            words = (f"[{word}]" if place in link[1:] else word for place, word in enumerate(tree.words))
            errors[f"{fault} {link.role}: {head}, {dependent}"].append(" ".join(words))
    shares = [1 - counts[f"missing {role}"] / max(counts[role], 1) for role in ROLES]
    cells = [f"{100 * share:10.1f}" for share in (1 - counts["dropped"] / len(trees), *shares)]
    return f"{len(trees):10}{''.join(cells)}{counts['extra']:10}"


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    arguments.add_argument("files", nargs="+", type=Path, metavar="LABELLED_FILE")
    arguments.add_argument("--held-out", action="store_true", help="the sentences that training leaves out")
    arguments.add_argument("--sentences", type=int, default=2000, help="the most to take from a file")
    arguments.add_argument("--model", type=Path, metavar="DIR")
    arguments.add_argument("--errors", type=int, default=20, help="how many kinds of error to list")
    args = arguments.parse_args()

    errors: dict[str, list[str]] = defaultdict(list)
    parser = Parser.load(args.model) if args.model else None
    print(" " * 12 + "".join(f"{name:>10}" for name in ("sentences", "derived", *ROLES, "extra")))
    for path in args.files:
        chosen = (tree for tree in read_annotations(path) if is_held_out(tree.words) == args.held_out)
        trees = [*islice(chosen, args.sentences)]
        row = score(trees, parsed(trees, parser) if parser else converted(trees), errors)
        print(f"{path.name.partition('.')[0]:12}{row}", flush=True)
    for kind, examples in sorted(errors.items(), key=lambda item: -len(item[1]))[: args.errors]:
        print(f"{len(examples):5} {kind}\n        {min(examples, key=len)}")


if __name__ == "__main__":
    main()
