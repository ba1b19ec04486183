"""The grammar as integer tables: what the search reads, and what a model folder stores."""

import json
import zlib
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ccgparse.base.errors import InputError, ModelError, check_format
from ccgparse.base.writing import whole_file
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.closure import SeenRules, close
from ccgparse.grammar.coindexation import TemplateStore, change_template, lexical_template
from ccgparse.grammar.contexts import context_sets
from ccgparse.grammar.normal_form import CLOSERS, OPENERS, Form, Production, State, productions
from ccgparse.grammar.preferences import TYPE_CHANGING, bias, pays_penalty

FORMAT_VERSION = 1
DEFAULT_ROOTS = ("S[dcl]", "S[wq]", "S[q]", "S[qem]", "S[frg]", "S[intj]", "S[b]\\NP", "NP")
# Without arcs, the last would tie with the right parse of "Owls, we say, hunt", and join "Owls" to "we".
ROOTS_WITH_ARCS = (*DEFAULT_ROOTS, "S[dcl]\\NP")
NO_TEMPLATE = -1

TAG = np.dtype(
    [
        ("template", np.int32),
        ("subject_control_template", np.int32),
        ("nesting", np.int16),  # 1 for an opening quote or bracket, -1 for a closing one
        ("is_punctuation", np.int16),
    ]
)
STATE = np.dtype(
    [
        ("category", np.int32),
        ("is_root", np.int32),
        # Rows of `contexts`: the tags that may stand on either side of a left child and of a right child.
        ("before_left", np.int32),
        ("after_left", np.int32),
        ("before_right", np.int32),
        ("after_right", np.int32),
    ]
)
RULE = np.dtype(
    [
        ("left", np.uint16),
        ("right", np.uint16),  # the number of states, for a unary rule
        ("result", np.uint16),
        ("kind", np.uint8),  # a `Rule`
        ("head_is_left", np.bool_),
        ("template", np.int32),  # only rules that change or raise a type have one
        ("pays_penalty", np.int16),
        ("bias", np.int16),
    ]
)

_ARRAYS = ("tags", "states", "rules", "contexts", "templates")


@dataclass(frozen=True, eq=False)
class Tables:
    """A closed grammar. Lexical category i is category i, tag i and state i. The arrays are read-only."""

    category_names: tuple[str, ...]
    roots: tuple[str, ...]
    tags: NDArray[np.void]
    states: NDArray[np.void]
    rules: NDArray[np.void]  # sorted by left and right state
    contexts: NDArray[np.uint8]  # one set of tags a row, as bits
    templates: NDArray[np.void]
    rule_counts: Counter[tuple[str, str]] | None = None  # kept only for `save_tables`; see `load_rule_counts`

    def __post_init__(self) -> None:
        for name in _ARRAYS:  # as mapped files are, so that the kernels compile once for both
            getattr(self, name).flags.writeable = False


def build_tables(
    categories: Sequence[str],
    rule_counts: Counter[tuple[str, str]] | None,
    roots: Sequence[str] = DEFAULT_ROOTS,
    seen: SeenRules | None = None,
) -> Tables:
    """Close lexical categories under the rules, the seen-rule filter and the normal form.

    `rule_counts` counts the (left, right) children of binary nodes in the training data. It is None,
    or empty, where the data had no derivations. `seen` takes the place of the filter that they give.
    """
    lexicon = [parse_category(name) for name in categories]
    if len(set(lexicon)) != len(lexicon):
        raise InputError(f"the category {Counter(lexicon).most_common(1)[0][0]} is listed twice")
    root_categories = {parse_category(name) for name in roots}
    instances = close(lexicon, seen or SeenRules(rule_counts or ()))
    root_states = {(category, form) for category in root_categories for form in Form}
    useful = _leading_to(root_states, productions(lexicon, instances, root_categories))

    states = dict.fromkeys([*((category, Form.PLAIN) for category in lexicon), *(p.result for p in useful)])
    if len(states) >= np.iinfo(np.uint16).max:
        raise InputError(f"the grammar has {len(states):,} states, which is too many: use fewer categories")
    state_ids = {state: number for number, state in enumerate(states)}
    category_ids = {category: number for number, category in enumerate(dict.fromkeys(c for c, _ in states))}

    triples = [(state_ids[p.left], p.right and state_ids[p.right], state_ids[p.result]) for p in useful]
    root_ids = {number for state, number in state_ids.items() if state in root_states}
    sets = context_sets(triples, root_ids, len(states), len(lexicon))
    rows = {bits: row for row, bits in enumerate(dict.fromkeys(bits for four in sets for bits in four))}
    width = len(lexicon) // 8 + 1
    state_rows = [
        (category_ids[state[0]], state in root_states, *(rows[bits] for bits in four))
        for state, four in zip(states, sets, strict=True)
    ]

    store = TemplateStore()
    tags = [
        (
            store.add(lexical_template(category)),
            store.add(lexical_template(category, subject_control=True)),
            (category.atom in OPENERS) - (category.atom in CLOSERS),
            category.is_punctuation,
        )
        for category in lexicon
    ]
    rules = _rule_rows(useful, state_ids, store)
    return Tables(
        category_names=(*categories, *(category.text for category in list(category_ids)[len(lexicon) :])),
        roots=tuple(roots),
        tags=np.array(tags, TAG),
        states=np.array(state_rows, STATE),
        rules=rules,
        contexts=np.array([list(bits.to_bytes(width, "little")) for bits in rows], np.uint8),
        templates=store.parts(),
        rule_counts=rule_counts,
    )


def _leading_to(roots: Collection[State], candidates: Sequence[Production]) -> list[Production]:
    """The productions that some complete parse can use."""
    children: dict[State, set[State | None]] = defaultdict(set)
    for production in candidates:
        children[production.result].update((production.left, production.right))
    reached, pending = set(roots), list(roots)
    while pending:
        new = [child for child in children[pending.pop()] if child and child not in reached]
        reached.update(new)
        pending += new
    return [production for production in candidates if production.result in reached]


def _rule_rows(useful: Sequence[Production], ids: dict[State, int], store: TemplateStore) -> NDArray[np.void]:
    template_of = cache(lambda old, new: store.add(change_template(old, new)))
    rows = []
    for production in useful:
        left, right, result, rule, head_is_left = production
        source = left if head_is_left or right is None else right
        template = template_of(source[0], result[0]) if rule in TYPE_CHANGING else NO_TEMPLATE
        states = (ids[left], ids[right] if right else len(ids), ids[result])
        costs = (pays_penalty(rule, left[0], right[0] if right else None), bias(production))
        rows.append((*states, rule, head_is_left, template, *costs))
    return np.array(sorted(rows), RULE)


def save_tables(tables: Tables, folder_path: Path | str) -> None:
    """Write the tables into `grammar/` under a model folder."""
    folder = Path(folder_path) / "grammar"
    folder.mkdir(parents=True, exist_ok=True)
    for name in _ARRAYS:
        # Replace the file, never rewrite it: a running parser may have it mapped.
        with whole_file(folder / f"{name}.npy") as file:
            np.save(file, getattr(tables, name), allow_pickle=False)
    counts = tables.rule_counts and sorted([*pair, n] for pair, n in tables.rule_counts.items())
    (folder / "rule-counts.json").write_text(json.dumps(counts or None), "utf-8")
    header = {
        "format_version": FORMAT_VERSION,
        "checksum": _checksum(tables),
        "roots": tables.roots,
        "categories": tables.category_names,
    }
    (folder / "grammar.json").write_text(json.dumps(header, indent=0), "utf-8")


def load_tables(folder_path: Path | str) -> Tables:
    """Map a model folder's tables into memory."""
    folder = Path(folder_path) / "grammar"
    try:
        header = json.loads((folder / "grammar.json").read_text("utf-8"))
        check_format(f"the grammar in {folder}", header["format_version"], FORMAT_VERSION)
        arrays = {name: np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS}
        tables = Tables(tuple(header["categories"]), tuple(header["roots"]), **arrays, rule_counts=None)
        if _checksum(tables) != header["checksum"]:  # the kernels do not check their indices
            raise ValueError("its checksum is wrong")
    except (OSError, ValueError, KeyError, TypeError, EOFError) as error:
        raise ModelError(f"the grammar in {folder} is missing or damaged: {error}") from None
    return tables


def load_rule_counts(folder_path: Path | str) -> Counter[tuple[str, str]] | None:
    """The counts that a model's tables were built from, or None if it had none."""
    path = Path(folder_path) / "grammar" / "rule-counts.json"
    try:
        rows = json.loads(path.read_text("utf-8"))
        return None if rows is None else Counter({(left, right): n for left, right, n in rows})
    except (OSError, ValueError, TypeError) as error:
        raise ModelError(f"{path} is missing or damaged: {error}") from None


def _checksum(tables: Tables) -> int:
    checksum = zlib.crc32(" ".join(tables.category_names).encode())
    for name in _ARRAYS:
        checksum = zlib.crc32(getattr(tables, name).tobytes(), checksum)
    return checksum
