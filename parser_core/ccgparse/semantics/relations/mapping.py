"""From CCG dependencies to grammatical relations, after Clark and Curran.

A slot's role gives the relation, under constraints on the word and on its argument's category. The
two schemes then differ in their heads. CCG's are auxiliaries, "to" and complementisers, where the
relations want the main verb; and CCG links to each conjunct, where they want the coordinator.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from ccgparse.english.auxiliaries import AUXILIARIES, BE, CONDITIONAL
from ccgparse.english.words import COORDINATORS, RELATIVE_WORDS
from ccgparse.grammar.category import Category, parse_category
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.relations.notation import SUBJECTS, Relation
from ccgparse.semantics.relations.slots import Role, is_predicate, modifier_type, slots_of
from ccgparse.semantics.relations.structure import Coordination, Structure
from ccgparse.text.lemmas import straighten

_FINITE_VERB_PHRASE = parse_category(r"S[dcl]\NP")
_TEXT_ADJUNCTS = dict.fromkeys(["(", "[", "-lrb-"], "brack") | dict.fromkeys(["--", "-", "–", "—"], "dash")
_TEXT_ADJUNCTS |= {":": "colon", ";": "colon", ",": "comma"}


def relations_of(parse: ParsedSentence) -> list[Relation]:
    """A sentence's relations, in the order of their dependents."""
    structure = Structure(parse.trees)
    mapping = Mapping(parse)
    relations = set(mapping.with_main_verbs([*mapping.lexical_relations(), *structure.modifiers]))
    for coordination in structure.coordinations:
        conjuncts = tuple(mapping.main_word(word) for word in coordination.conjuncts)
        relations = _coordinated(relations, coordination._replace(conjuncts=conjuncts))
    return sorted(
        (relation for relation in relations if relation.head != relation.dependent),
        key=lambda relation: (relation.dependent, relation.head, relation.type, str(relation.detail)),
    )


class Mapping:
    """`links` has each word's filled slots: the role, the category that was wanted, and the filler."""

    def __init__(self, parse: ParsedSentence) -> None:
        self._words = [straighten(word).lower() for word in parse.words]
        self._pos = parse.pos
        self._categories = list(map(parse_category, parse.categories))
        self.links: dict[int, list[tuple[Role, Category, int]]] = defaultdict(list)
        for head, slot, argument, _ in parse.dependencies:
            role, wanted = slots_of(self._categories[head])[slot - 1]
            if role is Role.OBJECT and self._is_condition(head):
                role = Role.SUBJECT
            if not (role is Role.OBJECT and self._takes_subjectless_clause(head)):
                self.links[head].append((role, wanted, argument))
        # The words that only introduce a verb, each with the verbs that it introduces.
        self.introduced = {word: verbs for word in self.links if (verbs := self._verbs_after(word))}
        # In "from under the bed", CCG's head is "under".
        self._outer_prepositions = {
            inner: word
            for word in self.links
            if self._takes_preposition(word)
            for inner in self.fillers(word)
        }

    def lexical_relations(self) -> Iterator[Relation]:
        for word, links in self.links.items():
            if word not in self.introduced:
                for role, wanted, argument in links:
                    yield from self._relations(word, role, wanted, argument)
            elif self._is_auxiliary(word):
                yield from (Relation("aux", verb, word) for verb, _ in self.main_verbs(word))
                if self._is_condition(word):
                    yield from (Relation("cmod", head, word) for head in self.fillers(word, Role.MODIFIED))

    def with_main_verbs(self, relations: Iterable[Relation]) -> Iterator[Relation]:
        for name, head, dependent, detail in relations:
            takes_marker = name in ("xcomp", "ccomp", "xmod", "cmod") and detail == "_"
            for main, _ in self.main_verbs(head):
                for verb, marker in [(dependent, "_")] if name == "aux" else self.main_verbs(dependent):
                    yield Relation(name, main, verb, marker if takes_marker else detail)

    def main_word(self, word: int) -> int:
        return self.main_verbs(word)[0][0]

    def _relations(self, word: int, role: Role, wanted: Category, argument: int) -> Iterator[Relation]:
        category = self._categories[word]
        is_be = self._words[word] in BE and (is_predicate(category) or self._is_condition(word))
        match role:
            case Role.SUBJECT:
                name = SUBJECTS[0 if wanted.target.atom != "S" else 1 if wanted.is_functor else 2]
                yield Relation(name, word, argument, "obj" if category.target.feature == "pss" else "_")
            case Role.MODIFIED:
                yield from self._modifications(word, argument)
            case Role.DETERMINED if self._pos[word] in ("PRP$", "WP$"):
                yield Relation("ncmod", argument, word, "poss")
            case Role.DETERMINED if owners := self.fillers(word, Role.POSSESSOR):
                yield from (Relation("ncmod", argument, owner, "poss") for owner in owners)
            case Role.DETERMINED:
                yield Relation("det", argument, word)
            case _ if self._is_link_word(word):
                return
            case Role.OBJECT | Role.SECOND_OBJECT if not is_be:
                yield Relation("dobj" if role is Role.OBJECT else "obj2", word, argument)
            case Role.OBJECT | Role.SECOND_OBJECT | Role.UNSATURATED:
                yield Relation("xcomp", word, argument)
            case Role.PREPOSITIONAL:
                argument = self._outer_prepositions.get(argument, argument)
                yield Relation(self._prepositional_type(word, argument, is_be), word, argument)
            case Role.CLAUSE if category.result.atom == "NP":
                yield Relation("cmod", word, argument)  # a free relative
            case Role.CLAUSE if not wanted.is_functor or self._takes_subjectless_clause(word):
                yield Relation("ccomp", word, argument)

    def _modifications(self, word: int, modified: int) -> Iterator[Relation]:
        spelling, category = self._words[word], self._categories[word]
        if self._is_link_word(word):
            mark = _TEXT_ADJUNCTS.get(spelling)
            for role, _, argument in self.links[word]:
                if role not in (Role.MODIFIED, Role.DETERMINED):
                    yield Relation("ta" if mark else "cmod", modified, argument, mark or word)
        elif self._is_condition(word):
            yield Relation("cmod", modified, word)
        elif self._takes_preposition(word):
            yield Relation("pcomp", word, modified)
        elif spelling in COORDINATORS and category.text == "S/S":
            yield Relation("conj", modified, word)
        else:
            yield Relation(modifier_type(category), modified, word, "prt" if self._pos[word] == "RP" else "_")

    def _prepositional_type(self, word: int, preposition: int, is_be: bool) -> str:
        if not is_predicate(self._categories[word]) and self._categories[word].target.atom != "N":
            return "pcomp"
        roles = {role for role, _ in slots_of(self._categories[preposition])}
        if Role.UNSATURATED in roles or is_be:
            return "xcomp"
        return "ccomp" if Role.CLAUSE in roles else "iobj"

    def fillers(self, word: int, role: Role | None = None) -> list[int]:
        return [argument for own, _, argument in self.links[word] if role in (own, None)]

    def _takes_preposition(self, word: int) -> bool:
        return self._categories[word].text == "PP/PP" and self._pos[word] in ("IN", "TO")

    def _is_condition(self, word: int) -> bool:
        is_modifier = any(role is Role.MODIFIED for role, _ in slots_of(self._categories[word]))
        return self._words[word] in CONDITIONAL and is_modifier

    def _takes_subjectless_clause(self, word: int) -> bool:
        """In "who she said left", `said` has a slot for the subject of `left`, which is not its object."""
        category = self._categories[word]
        return is_predicate(category) and category.argument is _FINITE_VERB_PHRASE

    def _is_link_word(self, word: int) -> bool:
        """A relative pronoun or a punctuation mark, which only ties what follows to what it modifies."""
        roles = {role for role, _ in slots_of(self._categories[word])}
        is_relative = self._words[word] in RELATIVE_WORDS and Role.CLAUSE in roles
        is_mark = self._words[word] in _TEXT_ADJUNCTS and len(roles - {Role.NONE}) > 1
        return Role.MODIFIED in roles and (is_relative or is_mark)

    def _verbs_after(self, word: int) -> list[int]:
        """What an auxiliary, an infinitive's "to" or a complementiser introduces."""
        if self._is_auxiliary(word):
            return self.fillers(word, Role.UNSATURATED)
        category = self._categories[word]
        if category.target.feature in ("em", "bem", "for", "to") or category.text == "S[qem]/S[dcl]":
            return self.fillers(word, Role.CLAUSE) + self.fillers(word, Role.UNSATURATED)
        return []

    def _is_auxiliary(self, word: int) -> bool:
        is_verb = is_predicate(self._categories[word]) or self._is_condition(word)
        if not is_verb or self.fillers(word, Role.OBJECT):
            return False
        forms = (wanted.target.feature for role, wanted, _ in self.links[word] if role is Role.UNSATURATED)
        return any(self._words[word] in AUXILIARIES.get(form, ()) for form in forms)

    def main_verbs(self, word: int) -> list[tuple[int, str | int]]:
        """The words that this one stands for, each with the first marker on the way to it."""
        found: list[tuple[int, str | int]] = []
        pending: list[tuple[int, str | int]] = [(word, "_")]
        seen = set()
        while pending:
            word, marker = pending.pop()
            if word not in self.introduced or word in seen:
                found.append((word, marker))
                continue
            seen.add(word)
            if marker == "_" and not self._is_auxiliary(word):
                marker = word
            pending += [(verb, marker) for verb in reversed(self.introduced[word])]
        return found


def _coordinated(relations: set[Relation], coordination: Coordination) -> set[Relation]:
    """A relation that every conjunct has becomes the coordinator's, or the first's in an apposition."""
    coordinator, conjuncts, is_apposition = coordination
    whole = conjuncts[0] if is_apposition else coordinator
    for end in ("head", "dependent"):
        for relation in [r for r in relations if getattr(r, end) == conjuncts[0]]:
            copies = {_moved(relation, end, conjunct) for conjunct in conjuncts}
            if copies <= relations:
                relations = relations - copies | {_moved(relation, end, whole)}
    if is_apposition:
        return relations | {Relation("ta", whole, conjuncts[1], "bal")}
    return relations | {Relation("conj", coordinator, conjunct) for conjunct in conjuncts}


def _moved(relation: Relation, end: str, word: int) -> Relation:
    return relation._replace(head=word) if end == "head" else relation._replace(dependent=word)
