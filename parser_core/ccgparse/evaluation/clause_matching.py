"""F1 over the clauses of discourse representation structures, under the best mapping of their names."""

from collections import defaultdict
from collections.abc import Sequence
from random import Random

from ccgparse.evaluation.measures import Report, percent, precision_and_recall
from ccgparse.semantics.drs.clause_form import Boxes, Clause

_SYMMETRIC = ("EQU", "NEQ", "APX", "TAB")
_RESTARTS = 12

Pair = tuple[str, str]  # a predicted name and a gold one
Match = frozenset[Pair]  # what it takes for one predicted clause to be one gold clause


def score_clauses(golds: Sequence[Sequence[Clause]], predictions: Sequence[Sequence[Clause]]) -> Report:
    """An ill-formed structure scores nothing."""
    correct = predicted = wanted = well_formed = 0
    for gold, prediction in zip(golds, predictions, strict=True):
        is_good = Boxes(prediction).fault() is None
        ours, theirs = _normalised(prediction) if is_good else [], _normalised(gold)
        correct, well_formed = correct + most_matches(ours, theirs), well_formed + is_good
        predicted, wanted = predicted + max(len(ours), 1), wanted + len(theirs)
    row = {"structures": len(golds), "well_formed": percent(well_formed, len(golds))}
    return {"clauses": [row | precision_and_recall(correct=correct, predicted=predicted, gold=wanted)]}


def _normalised(clauses: Sequence[Clause]) -> list[Clause]:
    used = {(c.box, referent) for c in clauses if c.operator != "REF" for referent in c.referents}
    kept = []
    for box, operator, arguments, _ in clauses:
        if operator.endswith("Of") and operator != "Of" and operator[0].isupper():
            operator, arguments = operator.removesuffix("Of"), arguments[::-1]
        if operator != "REF" or (box, arguments[0]) not in used:
            kept.append(Clause(box, operator, arguments))
    return list(dict.fromkeys(kept))


def most_matches(predicted: Sequence[Clause], gold: Sequence[Clause]) -> int:
    """By hill climbing with restarts. A step adopts all that one clause needs in order to match."""
    alike = defaultdict(list)
    for clause in gold:
        alike[clause.operator].append(clause)
    matches = [match for one in predicted for other in alike[one.operator] for match in _matches(one, other)]
    needing: dict[Pair, list[Match]] = defaultdict(list)
    for match in matches:
        for pair in match:
            needing[pair].append(match)
    best, chance = 0, Random(0)
    for _ in range(_RESTARTS):
        best = max(best, _climb(chance.sample(matches, len(matches)), needing))
        if best >= min(len(predicted), len(gold)):
            break
    return min(best, len(predicted), len(gold))


def _matches(one: Clause, other: Clause) -> list[Match]:
    """In a fixed order, which a set's is not: the climb depends on it."""
    found = []
    for arguments in (one.arguments, one.arguments[::-1])[: 1 + (one.operator in _SYMMETRIC)]:
        if len(arguments) == len(other.arguments):
            pairs = {(one.box, other.box), *zip(arguments, other.arguments, strict=True)}
            names = frozenset((a, b) for a, b in pairs if a[0] != '"' and b[0] != '"')
            is_one_to_one = all(len(set(side)) == len(names) for side in zip(*names, strict=True))
            if is_one_to_one and names not in found and all(a == b for a, b in pairs - names):
                found.append(names)
    return found


def _climb(matches: Sequence[Match], needing: dict[Pair, list[Match]]) -> int:
    mapping: set[Pair] = set()
    score, is_rising = 0, True

    def held_by(pairs: set[Pair] | Match, within: set[Pair]) -> int:
        return len({id(match) for pair in pairs for match in needing[pair] if match <= within})

    while is_rising:
        is_rising = False
        for match in matches:
            if added := match - mapping:
                ours, theirs = zip(*added, strict=True)
                dropped = {pair for pair in mapping if pair[0] in ours or pair[1] in theirs}
                changed = mapping - dropped | added
                if (gain := held_by(added, changed) - held_by(dropped, mapping)) >= 0:
                    mapping, score, is_rising = changed, score + gain, is_rising or gain > 0
    return score
