from ccgparse.formats.parts.candc import RULE_NAMES, as_candc
from ccgparse.formats.parts.feature_filling import with_features
from ccgparse.grammar.category import functor
from ccgparse.grammar.derivation import walk
from tests.formats.samples import EVERY_RULE, every_rule


def follows(rule, node, left, right=None):
    """Exactly, with no unification but for the [nb] that C&C leaves on determiners."""

    def same(one, other):
        return one.text.replace("[nb]", "") == other.text.replace("[nb]", "")

    def past(category, depth, result):
        return (
            functor(past(category.result, depth - 1, result), category.slash, category.argument)
            if depth
            else result
        )

    def within(category, depth):
        return within(category.result, depth - 1) if depth else category

    depths = {"fa": 0, "ba": 0, "fc": 1, "bc": 1, "bx": 1, "gfc": 2, "gbx": 2}
    if rule in depths:
        function, other = (left, right) if "f" in rule else (right, left)
        depth = depths[rule]
        return same(function.argument, within(other, depth)) and same(
            node, past(other, depth, function.result)
        )
    if rule == "bxs":
        return same(right.result.argument, left.result) and same(node, past(left, 1, right.result.result))
    if rule == "tr":
        return node.is_type_raised and same(node.argument.argument, left)
    if rule == "conj":
        return same(node, functor(right, "\\", right))
    return rule not in ("lp", "rp") or same(node, right if rule == "lp" else left)


def test_every_node_follows_from_its_children_with_their_features():
    for sentence in range(len(EVERY_RULE)):
        for tree in walk(with_features(as_candc(every_rule().parse(sentence).trees[0]))):
            assert "S" not in tree.category.text.replace("S[", "")
            if tree.children:
                assert follows(RULE_NAMES[tree.rule], tree.category, *(c.category for c in tree.children)), (
                    tree
                )


def test_a_modifier_takes_the_feature_of_what_it_modifies(parser):
    written = parser.render("Tom was singing in a bar.", format="prolog")
    assert r"t(((s:ng\np)\(s:ng\np))/np, 'in'" in written
