"""CoNLL-U's ten columns: the derivation's heads as a tree, and the CCG dependencies as its graph."""

from collections.abc import Sequence

from ccgparse.formats.parts.escaping import unspaced
from ccgparse.formats.sentences import Parse, by_sentence
from ccgparse.formats.writer import NUMBER, PLAIN_TEXT, Format, encoded
from ccgparse.grammar.derivation import Derivation, fold

_ID = f"# sent_id = {NUMBER}"


def _record(parse: Parse) -> str:
    comments = f"{_ID}\n# status = {parse.status}\n"
    if not parse.is_analysed:
        rows = (f"{i}\t{unspaced(word)}" + "\t_" * 8 + "\n" for i, word in enumerate(parse.words, 1))
        return f"{comments}{''.join(rows)}\n"
    arcs = _arcs(parse)
    graph: list[list[str]] = [[] for _ in parse.words]
    for head, slot, argument, _ in parse.dependencies:
        graph[argument].append(f"{head + 1}:arg{slot}")
    rows = (
        f"{i + 1}\t{unspaced(word)}\t{unspaced(parse.lemmas[i])}\t_\t{parse.pos[i]}\t_\t{arcs[i]}\t"
        f"{'|'.join(graph[i]) or '_'}\tCategory={parse.categories[i]}\n"
        for i, word in enumerate(parse.words)
    )
    return f"{comments}# score = {parse.score}\n{''.join(rows)}\n"


def _arcs(parse: Parse) -> list[str]:
    """HEAD and DEPREL. The head of each binary node governs the head of its other child."""
    arcs = ["0\troot"] * len(parse.words)

    def head_of(tree: Derivation, heads: list[int]) -> int:
        if len(heads) < 2:
            return heads[0] if heads else tree.start
        other = 1 if tree.head_is_left else 0
        label = "punct" if tree.children[other].category.is_punctuation else "dep"
        arcs[heads[other]] = f"{heads[1 - other] + 1}\t{label}"
        return heads[1 - other]

    for tree in parse.trees:
        fold(tree, head_of)
    return arcs


def _merge(records: Sequence[bytes]) -> bytes:
    """IDs are unique in CoNLL-U, so the second parse of sentence 7 is 7-2."""
    start = encoded(_ID)
    others = (b"%b-%d%b" % (start, rank, record[len(start) :]) for rank, record in enumerate(records[1:], 2))
    return records[0] + b"".join(others)


FORMAT = Format(PLAIN_TEXT, by_sentence(_record), _merge, is_numbered=True, has_lemmas=True)
