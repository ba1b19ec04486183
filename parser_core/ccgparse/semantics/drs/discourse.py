"""A structure while it is built: boxes, referents, and the concepts and links that have yet to be named."""

from __future__ import annotations

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from ccgparse.semantics.drs.words import Word

MAX_PARTS = 5000  # conditions and boxes; nested disjunctions double them
# The senses of the concepts that the grammar itself brings in, where they are not the first.
_SENSES = {"male": "n.02", "female": "n.02", "time": "n.08", "measure": "n.02", "day": "n.03"}


class TooLargeError(Exception):
    pass


class UnclearError(Exception):
    """No formula would be sure to say what the sentence does."""


class Context(Enum):
    PLAIN = auto()
    DOWNWARD = auto()  # denied, supposed or asked, where "any" means "some" and a plural may be one
    EMBEDDED = auto()  # in a proposition


class Referent:
    """Or a constant, which has no box."""

    def __init__(self, sort: str, box: Box | None, word: Word | None = None) -> None:
        self.sort = sort  # the letter of its name, or a constant's text
        self.box = box
        self.word = word  # that describes it
        self.concept = ""
        self.links: list[Link] = []  # at either end
        self.same_as: Referent | None = None
        self.marker: Word | None = None
        self.role: Referent | None = None  # a person's, such as teacher
        self.time: Referent | None = None  # an event's, from its tense
        # For a proof:
        self.tense = ""
        self.governor: Referent | None = None  # whose tense it shares, if it has no finite verb
        self.gap: Referent | None = None  # stands for the subject of a proposition that lacks one
        self.constant = ""
        self.definite: Word | None = None  # the noun of the description that picks it out
        self.noun: Callable[[Box, Referent], object] | None = None  # what each of its members is

    @property
    def itself(self) -> Referent:
        referent = self
        while referent.same_as:
            referent = referent.same_as
        return referent

    def marked(self, preposition: Word) -> Referent:
        """The same referent, as the value of a prepositional phrase."""
        alias = Referent(self.sort, self.box)
        alias.same_as, alias.marker = self, preposition
        return alias


NOBODY = Referent("", None)  # fills a gap that nothing else does; conditions on it are dropped


class Condition(NamedTuple):
    operator: str
    arguments: tuple[Referent | Box | str, ...]  # a string is a constant
    word: Word | None
    tense: str = ""  # at which a condition for a proof holds


class Link(NamedTuple):
    """A role that is chosen once both of its ends are known."""

    box: Box
    kind: str
    head: Referent
    dependent: Referent
    word: Word
    marker: Word | None


class Discourse:
    def __init__(self) -> None:
        self.room = MAX_PARTS
        self.main = Box(self, None)
        self.presupposed: list[Box] = []
        self.concepts: list[tuple[Box, Word, Referent]] = []
        self.links: list[Link] = []
        self.referents: list[Referent] = []
        self.pronouns: list[Referent] = []

    def spend(self) -> None:
        self.room -= 1
        if self.room < 0:
            raise TooLargeError


class Box:
    def __init__(self, discourse: Discourse, above: Box | None, *, keeps_tense: bool = True) -> None:
        discourse.spend()
        self.discourse = discourse
        self.above = above  # whose referents it may use; for a presupposed box, where it was triggered
        # A tense's time is introduced outside negations, modals and quantifiers.
        self.tense_box: Box = self if keeps_tense or above is None else above.tense_box
        self.context: Context = above.context if above else Context.PLAIN
        self.is_presupposed = self.is_restrictor = self.is_negation = False
        self.is_followed = False  # by a segment, which may use its referents
        self.referents: list[Referent] = []
        self.conditions: list[Condition] = []

    def new(self, sort: str = "x", word: Word | None = None) -> Referent:
        self.discourse.spend()
        self.referents.append(referent := Referent(sort, self, word))
        self.discourse.referents.append(referent)
        return referent

    def add(self, word: Word | None, operator: str, *arguments: Referent | Box | str) -> None:
        self.discourse.spend()
        for one in arguments:
            if isinstance(one, Referent) and (one.itself if one.same_as else one) is NOBODY:
                return
        self.conditions.append(Condition(operator, arguments, word))

    def classify(self, word: Word | None, referent: Referent, concept: str, sense: str = "") -> Referent:
        if referent.box:
            referent.concept = referent.concept or concept
        self.add(word, concept, sense or _SENSES.get(concept, "n.01"), referent)
        return referent

    def describe(self, word: Word, referent: Referent) -> Referent:
        """By the word's own concept, whose sense is chosen later."""
        if (referent := referent.itself).box:
            referent.word = referent.word or word
            self.discourse.concepts.append((self, word, referent))
        return referent

    def link(
        self, word: Word, kind: str, head: Referent, dependent: Referent, marker: Word | None = None
    ) -> None:
        self.discourse.spend()
        link = Link(self, kind, head.itself, dependent.itself, word, dependent.marker or marker)
        if NOBODY not in (link.head, link.dependent) and link.head is not link.dependent:
            self.discourse.links.append(link)
            link.head.links.append(link)
            link.dependent.links.append(link)

    def inner(self, word: Word, operator: str, *referents: Referent, keeps_tense: bool = False) -> Box:
        self.add(word, operator, *referents, box := Box(self.discourse, self, keeps_tense=keeps_tense))
        box.is_negation = operator == "NOT"
        box.context = {"NOT": Context.DOWNWARD, "PRP": Context.EMBEDDED}.get(operator, self.context)
        return box

    def presuppose(self) -> Box:
        self.discourse.presupposed.append(box := Box(self.discourse, self))
        box.is_presupposed, box.context = True, Context.PLAIN
        return box

    def imply(self, word: Word) -> tuple[Box, Box]:
        antecedent = Box(self.discourse, self)
        consequent = Box(self.discourse, antecedent)
        antecedent.is_restrictor, consequent.tense_box = True, self.tense_box
        antecedent.context = Context.DOWNWARD
        self.add(word, "IMP", antecedent, consequent)
        return antecedent, consequent

    def segments(self, word: Word, relation: str, count: int = 2) -> list[Box]:
        if word.is_strict:  # they are simply all true
            return [self] * count
        boxes = [Box(self.discourse, self)]
        while len(boxes) < count:
            boxes[-1].is_followed = True
            boxes.append(Box(self.discourse, boxes[-1]))
        self.add(word, relation, *boxes)
        return boxes

    def alternatives(self, word: Word, count: int) -> list[Box]:
        """A disjunction has two sides, so more than two are nested."""
        boxes = [self]
        while len(boxes) < count:
            holder = boxes.pop()
            boxes += [Box(self.discourse, holder, keeps_tense=False) for _ in range(2)]
            holder.add(word, "DIS", *boxes[-2:])
        return boxes

    @property
    def outside_negation(self) -> Box:
        return self.above if self.is_negation and self.above else self

    def moved_into(self, holder: Box) -> Box:
        assert self.above
        holding = next(one for one in self.above.conditions if self in one.arguments)
        self.above.conditions.remove(holding)
        holder.conditions.append(holding)
        self.above = holder
        return self

    def sees(self, referent: Referent) -> bool:
        """Whether the referent is introduced here, above here, or in a presupposition."""
        home = referent.box
        box: Box | None = self
        while home and box and not home.is_presupposed and box is not home:
            box = None if box.is_presupposed else box.above
        return box is not None
