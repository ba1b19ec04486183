"""Who did what to whom: each verb with its arguments by deep role."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ccgparse.english.auxiliaries import CLIPPED
from ccgparse.english.verbs import NAMING_VERBS
from ccgparse.english.words import NEGATIONS, RANKS
from ccgparse.grammar.category import parse_category
from ccgparse.grammar.derivation import Derivation, fold, leaves
from ccgparse.grammar.rules import Rule
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.relations.mapping import Mapping
from ccgparse.semantics.relations.slots import Role, is_predicate

_DENIALS = (*NEGATIONS, "never")
_MODAL_SPELLINGS = CLIPPED | {"'ll": "will", "'d": "would"}
_EDGES = (Rule.COORDINATION, Rule.CONJUNCTION, Rule.UNLIKE_CONJUNCTION)  # a conjunct is a phrase of its own

DeepRole = Literal["subject", "object", "indirect_object", "prepositional", "clausal"]


class Argument(NamedTuple):
    """A phrase of the words from `start` up to `end`. A prepositional one is the preposition's object."""

    role: DeepRole
    head: int
    start: int
    end: int
    offsets: tuple[int, int] | None
    preposition: str | None = None


class Predicate(NamedTuple):
    """A verb with its arguments. Its lemma includes any particle: "give up"."""

    verb: int
    lemma: str
    negated: bool
    modal: str | None
    arguments: list[Argument]


def predicates_of(parse: ParsedSentence) -> list[Predicate]:
    """In the order of their verbs. Auxiliaries have none of their own."""
    reading = _Reading(parse)
    return [reading.predicate(verb) for verb in range(len(parse.words)) if reading.is_main_verb(verb)]


class _Reading:
    def __init__(self, parse: ParsedSentence) -> None:
        self._parse, self._mapping = parse, Mapping(parse)
        self._words = [word.lower().replace("’", "'") for word in parse.words]
        self._categories = [*map(parse_category, parse.categories)]
        self._phrases: list[list[Derivation]] = [
            [] for _ in parse.words
        ]  # that each word heads, smallest first
        self._modifiers: list[list[int]] = [[] for _ in parse.words]
        self._helpers: list[list[int]] = [[] for _ in parse.words]  # a verb's auxiliaries, and its "to"
        for tree in parse.trees:
            fold(tree, self._note_head)
        for word in range(len(parse.words)):
            for modified in self._mapping.fillers(word, Role.MODIFIED):
                self._modifiers[modified].append(word)
            for verb, _ in self._mapping.main_verbs(word) if word in self._mapping.introduced else ():
                self._helpers[verb].append(word)

    def is_main_verb(self, word: int) -> bool:
        category, pos = self._categories[word], self._parse.pos[word]
        is_verb = pos[:2] == "VB" or (category.target.feature not in ("adj", "to") and pos != "MD")
        return is_predicate(category) and is_verb and word not in self._mapping.introduced

    def predicate(self, verb: int) -> Predicate:
        pos, words, helpers = self._parse.pos, self._words, self._helpers[verb]
        modifiers = sorted({one for word in (*helpers, verb) for one in self._modifiers[word]})
        particles = [words[one] for one in self._modifiers[verb] if pos[one] == "RP"]
        modal = next((words[word] for word in helpers if pos[word] == "MD"), None)
        return Predicate(
            verb,
            " ".join([self._parse.lemmas[verb].lower(), *particles]),
            sum(words[one] in _DENIALS for one in modifiers) % 2 == 1,
            modal and _MODAL_SPELLINGS.get(modal, modal),
            sorted(set(self._arguments(verb, modifiers)), key=_place),
        )

    def _arguments(self, verb: int, modifiers: list[int]) -> Iterator[Argument]:
        links, is_passive = self._mapping.links[verb], self._categories[verb].target.feature == "pss"
        names = _deep_roles(
            {role for role, _, _ in links}, is_passive, self._parse.lemmas[verb] in NAMING_VERBS
        )
        for role, wanted, filler in links:
            if role is Role.PREPOSITIONAL:
                yield from self._objects_of(filler, verb, is_passive)
            elif role in names and not self._is_no_argument(role, wanted.feature, filler, verb):
                heads = self._mapping.main_verbs(filler)
                yield from (self._argument(names[role], head, filler, verb) for head, _ in heads)
        for word in modifiers:
            if is_passive and self._words[word] == "by":
                yield from self._objects_of(word, verb, is_passive)

    def _is_no_argument(self, role: Role, feature: str, filler: int, verb: int) -> bool:
        """An expletive, or a noun that an infinitive describes, as in "plans to change the name"."""
        if role is not Role.SUBJECT:
            return False
        if feature in ("thr", "expl") or self._parse.pos[filler] == "EX":
            return True
        infinitives = (
            tree for word in self._helpers[verb] if self._words[word] == "to" for tree in self._phrases[word]
        )
        is_described = any(
            tree.rule is Rule.TYPE_CHANGE and tree.category.target.atom != "S" for tree in infinitives
        )
        return is_described and RANKS.isdisjoint(self._words[max(filler - 2, 0) : filler + 1])

    def _objects_of(self, preposition: int, verb: int, is_passive: bool) -> Iterator[Argument]:
        spelling = self._words[preposition]
        for role, _, filler in self._mapping.links[preposition]:
            if role is Role.PREPOSITIONAL:
                yield from self._objects_of(filler, verb, is_passive)
            elif role in (Role.OBJECT, Role.UNSATURATED, Role.CLAUSE):
                head = self._mapping.main_word(filler)
                is_time = any(
                    label in ("DATE", "TIME") and a <= head < b for label, a, b in self._parse.entities
                )
                if is_passive and spelling == "by" and role is Role.OBJECT and not is_time:
                    yield self._argument("subject", head, filler, verb)
                else:
                    yield self._argument("prepositional", head, filler, verb)._replace(preposition=spelling)

    def _argument(self, role: DeepRole, head: int, filler: int, verb: int) -> Argument:
        """Its phrase is the largest that the filler heads and that does not hold the verb."""
        phrase, *larger = self._phrases[filler]
        for tree in larger:
            if tree.start <= verb < tree.end or tree.rule in _EDGES:
                break
            phrase = tree
        kept = [leaf.start for leaf in leaves(phrase) if leaf.category.atom not in (",", ".", ":", ";")] or [
            head
        ]
        start, end, offsets = kept[0], kept[-1] + 1, self._parse.offsets
        return Argument(role, head, start, end, (offsets[start][0], offsets[end - 1][1]) if offsets else None)

    def _note_head(self, tree: Derivation, heads: list[int]) -> int:
        head = heads[tree.head] if heads else tree.start
        self._phrases[head].append(tree)
        return head


def _place(argument: Argument) -> tuple[int, int, int, str, str]:
    """No two arguments tie, or their order would be a set's, which differs between processes."""
    return argument.head, argument.start, argument.end, argument.role, argument.preposition or ""


def _deep_roles(roles: set[Role], is_passive: bool, is_naming: bool) -> dict[Role, DeepRole]:
    """Of two objects the first is indirect, unless the second only says what it is called or made."""
    objects = [Role.SUBJECT] * is_passive + [
        role for role in (Role.OBJECT, Role.SECOND_OBJECT) if role in roles
    ]
    names: list[DeepRole] = (
        ["object", "clausal"] if is_naming or len(objects) < 2 else ["indirect_object", "object"]
    )
    usual: dict[Role, DeepRole] = {
        Role.SUBJECT: "subject",
        Role.CLAUSE: "clausal",
        Role.UNSATURATED: "clausal",
    }
    return usual | dict(zip(objects, names, strict=False))
