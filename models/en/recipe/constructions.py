"""Sentences with the constructions that the text has too seldom, made by rearranging its own clauses.

Only function words, linking verbs and the tough adjectives are added. Where a construction has a
look-alike, that is made too, so that the model has to learn the difference.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from ccgparse.english.complements import TOUGH_ADJECTIVES
from ccgparse.english.verbs import SPEECH_VERBS, intransitives
from ccgparse.english.words import BEFORE_A_PARASITIC_GAP, FUSED_CONTRACTIONS
from ccgparse.text.lemmas import verb_lemma
from ccgparse.training.teacher.annotations import Annotation
from models.en.recipe.tree_edits import (
    Word,
    Words,
    annotation_of,
    copied,
    dependents,
    hung,
    mark,
    phrase_of,
    sentence_of,
    words_of,
)

_SHORT, _LONG = 12, 26
_TURNS_OF_A_VERB = 12
_SUBJECTS = ("nsubj", "nsubjpass")
_FINITE = ("VBD", "VBZ", "VBP", "MD")
_LINKING = ("is", "is", "is", "was", "was", "seems", "seemed", "proved", "looks", "became", "remains")
_PLURAL = {"is": "are", "was": "were", "seems": "seem", "looks": "look", "remains": "remain"}
_OBJECTIVE = {"i": "me", "he": "him", "she": "her", "we": "us", "they": "them"}
_DO = {"VBD": "did", "VBZ": "does", "VBP": "do"}


class Clause(NamedTuple):
    """A short transitive clause. `verbs` ends with the main verb; `article` and `noun` are the object."""

    subject: Words
    verbs: Words
    base: str
    article: Words
    noun: Words


class Constructions:
    def __init__(self, corpus: Sequence[Annotation]) -> None:
        self._chance = Random(0)
        self._corpus = [tree for tree in corpus if len(tree.words) <= _LONG and "``" not in tree.pos]
        self._chance.shuffle(self._corpus)
        tagged = (pair for tree in corpus for pair in zip(tree.words, tree.pos, strict=True))
        uses = Counter(pair for pair in tagged if pair[1] in ("VB", "VBG"))
        self._infinitives = {word: count for (word, pos), count in uses.items() if pos == "VB"}
        self._gerunds = {self._base(w): w for w, pos in reversed(uses) if pos == "VBG" and w.islower()}
        self._clauses: list[Clause] = []
        self._bridges: list[tuple[Words, Word, str]] = []  # a subject, and a verb that takes a bare clause
        turns = Counter[tuple[str, str]]()
        for tree in self._corpus:
            if len(tree.words) <= _SHORT + 6:
                self._collect(words_of(tree), turns)
        self._conditions: list[Words] = []
        self._clusters: dict[tuple[str, str], list[tuple[Words, Words]]] = defaultdict(list)

    def sentences(self, count: int) -> Iterator[tuple[str, Annotation]]:
        """Up to `count` sentences of each kind, times its share."""
        kinds: dict[str, tuple[Callable[[Words], Words], str, float]] = {
            "parasitic gap": (self._parasitic_question, "ROOT", 0.8),
            "parasitic gap in a relative": (self._parasitic_relative, "relcl", 0.4),
            "embedded subject": (self._embedded_question, "nsubj", 1),
            "embedded subject in a relative": (self._embedded_relative, "relcl", 0.5),
            "whose object": (self._whose_object, "relcl", 0.8),
            "tough adjective": (self._tough, "ROOT", 1),
            "cluster": (self._cluster_with_preposition, "dobj", 0.6),
            "cluster of two objects": (self._cluster_of_objects, "dative", 0.6),
            "inverted condition": (self._inverted_condition, "mark", 0.8),
            "inverted condition before": (self._condition_before, "nsubj", 0.6),
            "noun and 's": (self._contracted, "nsubj", 1.2),
            "no apostrophe": (self._without_apostrophe, "nsubj", 1.5),
        }
        for name, (rewrite, relation, share) in kinds.items():
            self._chance.shuffle(self._corpus)
            made = (rewrite(words_of(tree)) for tree in self._corpus if relation in tree.relations)
            for words, _ in zip(filter(None, made), range(int(count * share)), strict=False):
                yield name, annotation_of(words)

    def _base(self, verb: str) -> str:
        """The form that the corpus uses as an infinitive, or nothing."""
        base = verb_lemma(verb, "VBD")
        return base if self._infinitives.get(base, 0) > 1 else ""

    def _collect(self, words: Words, turns: Counter[tuple[str, str]]) -> None:
        for subject in (word for word in words if word.relation == "nsubj" and word.pos[0] in "NP"):
            verb = subject.head
            if not verb or not verb.pos.startswith("VB") or (base := self._base(verb.text)) in ("", "be"):
                continue
            verbs, actor = [*dependents(verb, words, "aux"), verb], copied(phrase_of(subject, words))
            if (
                len(actor) > 3
                or verbs[0].text in ("ca", "wo")
                or verbs[0].pos not in _FINITE
                or not all(w.text.isalpha() for w in verbs)
            ):
                continue
            if words.index(verbs[0]) < words.index(subject) or any(word.pos[0] == "W" for word in actor):
                continue
            actor[0].uncapitalise()
            own = {word.relation: word for word in words if word.head is verb}
            if "ccomp" in own and base in SPEECH_VERBS and not verbs[1:] and "dobj" not in own:
                if words.index(own["ccomp"]) > words.index(verb) and turns["bridge", base] < 150:
                    turns["bridge", base] += 1
                    self._bridges.append((actor, verb, base))
            elif "dobj" in own and own["dobj"].pos in ("NN", "NNS") and not own.keys() & {"dative", "prt"}:
                thing = phrase_of(own["dobj"], words)
                thing = thing[: thing.index(own["dobj"]) + 1]
                cut = 1 if thing[0].pos in ("DT", "PRP$") else 0
                is_plain = all(word.pos in ("NN", "NNS", "JJ") for word in thing[cut:]) and len(thing) < 4
                if is_plain and turns["clause", base] < _TURNS_OF_A_VERB and base not in intransitives():
                    turns["clause", base] += 1
                    self._clauses.append(Clause(actor, verbs, base, thing[:cut], thing[cut:]))

    def clause(self) -> Clause:
        subject, verbs, base, article, noun = self._chance.choice(self._clauses)
        verbs, thing = copied(verbs), copied(article + noun)
        hung(thing, verbs[-1], "dobj")
        subject = hung(copied(subject), verbs[-1], "nsubj")
        return Clause(subject, verbs, base, thing[: len(article)], thing[len(article) :])

    def _inverted(self, subject: Words, verbs: Words, base: str) -> Words:
        """As in a question."""
        if not verbs[1:]:
            verb = verbs[0]
            verbs = [Word(_DO[verb.pos], verb.pos, "aux", verb), verb]
            verb.text, verb.pos = base, "VB"
        return [verbs[0], *subject, *verbs[1:]]

    def _questioned(self, noun: Words) -> Words:
        """A wh-phrase in the place of a noun."""
        top = noun[-1]
        if self._chance.random() < 0.35:
            return [Word(self._chance.choice(["what", "who"]), "WP", top.relation, top.head)]
        return [Word(self._chance.choice(["which", "which", "what"]), "WDT", "det", top), *noun]

    def _gerund_phrase(self, verb: Word) -> Words:
        """Mostly with a parasitic gap; at times with an object of its own."""
        other = self.clause()
        while other.base not in self._gerunds:
            other = self.clause()
        preposition = Word(self._chance.choice((*BEFORE_A_PARASITIC_GAP, "without")), "IN", "prep", verb)
        gerund = other.verbs[-1]
        gerund.text, gerund.pos = self._gerunds[other.base], "VBG"
        gerund.head, gerund.relation = preposition, "pcomp"
        return [preposition, gerund, *(other.article + other.noun if self._chance.random() < 0.25 else [])]

    def _parasitic_question(self, _: Words) -> Words:
        subject, verbs, base, _, noun = self.clause()
        question = [*self._questioned(noun), *self._inverted(subject, verbs, base)]
        return sentence_of(question + self._gerund_phrase(verbs[-1]), "?")

    def _with_relative(self, words: Words, clause: Words) -> Words:
        """The sentence with `clause` in the place of a relative clause that starts with a pronoun."""
        verb = next(word for word in words if word.relation == "relcl")
        old = phrase_of(verb, words)
        if old[0].pos not in ("WDT", "WP") or not verb.head or not verb.head.pos.startswith("NN"):
            return []
        if len(words) - len(old) > _SHORT:
            return []
        return (
            words[: words.index(old[0])]
            + hung(clause, verb.head, "relcl")
            + words[words.index(old[-1]) + 1 :]
        )

    def _parasitic_relative(self, words: Words) -> Words:
        subject, verbs, *_ = self.clause()
        pronoun = Word(self._chance.choice(["that", "which"]), "WDT", "dobj", verbs[-1])
        return self._with_relative(words, [pronoun, *subject, *verbs, *self._gerund_phrase(verbs[-1])])

    def _whose_object(self, words: Words) -> Words:
        subject, verbs, _, _, noun = self.clause()
        return self._with_relative(words, [Word("whose", "WP$", "poss", noun[-1]), *noun, *subject, *verbs])

    def _bridge(self) -> tuple[Words, Word, str]:
        subject, verb, base = self._chance.choice(self._bridges)
        (verb,) = copied([verb])
        if self._chance.random() < 0.3:
            subject = [Word("you", "PRP", "nsubj")]
            verb.text, verb.pos = (base, "VBP") if verb.pos == "VBZ" else (verb.text, verb.pos)
        return hung(copied(subject), verb, "nsubj"), verb, base

    def _embedded_question(self, words: Words) -> Words:
        """From "The team won." to "Which team do you think won?"; at times the object is asked for."""
        verb = next(word for word in words if word.head is None)
        subjects = dependents(verb, words, *_SUBJECTS)
        if not subjects or words[-1].text != "." or len(words) > _SHORT or "," in [w.text for w in words]:
            return []
        old = phrase_of(subjects[0], words)
        rest = words[len(old) : -1]
        if old[0] is not words[0] or not rest or rest[0].pos not in _FINITE or not rest[0].text.isalpha():
            return []
        if subjects[0].pos in ("NN", "NNS") and old[-1] is subjects[0]:
            asked = self._questioned([subjects[0]])
        elif rest[0].pos != "VBP" and self._chance.random() < 0.3:
            asked = [Word("who", "WP", subjects[0].relation, verb)]
        else:
            return []
        if self._chance.random() < 0.2:
            subject, verbs, _, _, noun = self.clause()
            asked, rest, verb = self._questioned(noun), [*subject, *verbs], verbs[-1]
        speaker, bridge, base = self._bridge()
        verb.head, verb.relation = bridge, "ccomp"
        return sentence_of([*asked, *self._inverted(speaker, [bridge], base), *rest], "?")

    def _embedded_relative(self, words: Words) -> Words:
        verb = next(word for word in words if word.relation == "relcl")
        pronoun = phrase_of(verb, words)[0]
        if pronoun.pos not in ("WDT", "WP") or pronoun not in dependents(verb, words, *_SUBJECTS):
            return []
        speaker, bridge, _ = self._bridge()
        bridge.head, bridge.relation, verb.head, verb.relation = verb.head, "relcl", bridge, "ccomp"
        at = words.index(pronoun) + 1
        return [*words[:at], *speaker, bridge, *words[at:]]

    def _tough(self, _: Words) -> Words:
        """From "Owls catch mice" to "Mice are easy (for owls) to catch"."""
        subject, _verbs, base, article, noun = self.clause()
        text = self._chance.choice(_LINKING)
        tag = "VBD" if text not in _PLURAL or text == "was" else "VBP" if noun[-1].pos == "NNS" else "VBZ"
        link = Word(_PLURAL.get(text, text) if noun[-1].pos == "NNS" else text, tag, "ROOT")
        usual = self._chance.random() < 0.4
        choices = ("easy", "hard", "difficult", "impossible") if usual else sorted(TOUGH_ADJECTIVES)
        adjective = Word(self._chance.choice(choices), "JJ", "acomp", link)
        verb = Word(base, "VB", "xcomp", adjective)
        doer: Words = []
        if self._chance.random() < 0.3:
            subject[0].text = _OBJECTIVE.get(subject[0].text.lower(), subject[0].text)
            doer, verb.relation = [Word("for", "IN", "mark", verb), *hung(subject, verb, "nsubj")], "advcl"
        thing = hung(article + noun, link, "nsubj")
        return sentence_of([*thing, link, adjective, *doer, Word("to", "TO", "aux", verb), verb], ".")

    def _with_cluster(self, words: Words, first: Word, second: Word, key: str) -> Words:
        """A sentence that ends in these two phrases, with two more that another gave the same verb."""
        verb, parts = first.head, (phrase_of(first, words), phrase_of(second, words))
        if not verb or words[-1].text != "." or len(words) > _SHORT + 4 or max(map(len, parts)) > 4:
            return []
        ending = [verb, *parts[0], *parts[1]]
        if words[-1 - len(ending) : -1] != ending or any(word.pos == "CC" for word in words):
            return []
        known = self._clusters[self._base(verb.text), key]
        known.append((copied(parts[0]), copied(parts[1])))
        if len(known) < 2 or len(known) > 20 * _TURNS_OF_A_VERB:
            return []
        one, other = map(copied, self._chance.choice(known[:-1]))
        top = next(word for word in hung(one, verb, "conj") if word.head is verb)
        conjunction = Word("and", "CC", "cc", verb)
        return [*words[:-1], conjunction, *one, *hung(other, top, second.relation), words[-1]]

    def _cluster_with_preposition(self, words: Words) -> Words:
        thing = [word for word in words if word.relation == "dobj"][-1]
        after = dependents(thing.head, words, "prep", "dative") if thing.head else []
        if not after or after[-1].pos not in ("IN", "TO") or thing.pos == "PRP":
            return []
        return self._with_cluster(words, thing, after[-1], after[-1].text)

    def _cluster_of_objects(self, words: Words) -> Words:
        """Pronouns are most of the receivers, so the subjects of other clauses stand in for them."""
        receiver = next(word for word in words if word.relation == "dative")
        things = dependents(receiver.head, words, "dobj") if receiver.head else []
        if not things or receiver.pos in ("IN", "TO"):
            return []
        while receiver.pos == "PRP" and self._chance.random() < 0.95:
            at, other = words.index(receiver), hung(self.clause().subject, receiver.head, "dative")
            if other[-1].relation == "dative" and other[-1].pos != "PRP":
                words[at : at + 1], receiver = other, other[-1]
        return self._with_cluster(words, receiver, things[0], "")

    def _inverted_condition(self, words: Words) -> Words:
        """From "if it rains" to "should it rain", and from "if he had gone" to "had he gone"."""
        marker = next(word for word in words if word.relation == "mark")
        verb = marker.head
        if marker.text.lower() != "if" or not verb or verb.relation != "advcl":
            return []
        if phrase_of(verb, words)[0] is not marker:
            return []
        subjects = dependents(verb, words, *_SUBJECTS)
        subject = phrase_of(subjects[0], words) if subjects else []
        at = words.index(marker)
        if not subject or words[at + 1] is not subject[0] or dependents(verb, words, "conj", "neg"):
            return []
        finite = [*dependents(verb, words, "aux", "auxpass"), verb][0]
        if finite.text in ("should", "were") or (finite.text == "had" and finite is not verb):
            opener = finite
        elif finite.pos in ("VBZ", "VBP") and (base := self._base(finite.text)) not in ("", "do"):
            finite.text, finite.pos, opener = base, "VB", Word("should", "MD", "aux", verb)
        else:
            return []
        opener.text = opener.text.capitalize() if marker.text == "If" else opener.text
        return [opener if word is marker else word for word in words if word is not opener]

    def _condition_before(self, words: Words) -> Words:
        """A short sentence becomes the condition of another: "Roofs leak." to "Should roofs leak, ..."."""
        verb = next(word for word in words if word.head is None)
        subjects = dependents(verb, words, "nsubj")
        if len(words) > _SHORT or words[-1].text != "." or not subjects or any(w.pos == "," for w in words):
            return []
        subject = phrase_of(subjects[0], words)
        if subject[0] is not words[0] or dependents(verb, words, "conj", "ccomp", "advcl"):
            return []
        words[0].uncapitalise()
        is_simple = words[len(subject)] is verb and verb.pos in _DO and not dependents(verb, words, "neg")
        is_likely = len(words) - len(subject) < 3 or self._chance.random() < 0.3  # most have no object
        if is_simple and is_likely and subjects[0].pos[0] == "N" and self._base(verb.text) not in ("", "be"):
            verb.text, verb.pos = self._base(verb.text), "VB"
            self._conditions.append([Word("should", "MD", "aux", verb), *words[:-1]])
        elif self._conditions and (verb.pos != "VBD" or self._chance.random() < 0.2):
            condition = hung(self._conditions.pop(), verb, "advcl")
            return sentence_of([*condition, mark(",", ",", verb), *words[:-1]], ".")
        return []

    def _contracted(self, words: Words) -> Words:
        """From "The door is shut" to "The door's shut"."""
        for noun, verb in zip(words, words[1:] if len(words) <= _SHORT else [], strict=False):
            is_verb = verb.text == "is" or (verb.text == "has" and verb.relation == "aux")
            if is_verb and noun.pos in ("NN", "NNP") and noun.relation in _SUBJECTS:
                if words[0] is noun and self._chance.random() < 0.7 and noun.pos == "NNP":
                    names = (self.clause().subject for _ in range(20))  # a few names are most of them
                    noun.text = next((n[-1].text for n in names if n[-1].pos == "NNP"), noun.text)
                elif words[0].text == "The" and words[1] is noun and self._chance.random() < 0.3:
                    words = words[1:]
                    noun.capitalise()
                verb.text = "'s"
                return words
        return []

    def _without_apostrophe(self, words: Words) -> Words:
        """Each contraction but "nt" becomes one word, which has the verb's place in the tree."""
        typed: Words = []
        for word in words:
            joined = (typed[-1].text if typed else "") + word.text.replace("’", "'").replace("'", "")
            if word.text in ("n't", "n’t") and typed:
                word.text = "nt"
                typed.append(word)
            elif word.text[0] in "'’" and joined.lower() in FUSED_CONTRACTIONS and word.pos in _FINITE:
                subject, clause = typed.pop(), word.head if word.relation.startswith("aux") else word
                is_first = clause and (clause.head is None or phrase_of(clause, words)[0] is subject)
                if subject.relation not in (*_SUBJECTS, "expl") or not is_first:
                    return []
                word.text = joined
                typed.append(word)
            else:
                typed.append(word)
        is_fused = any(word.text.lower() in FUSED_CONTRACTIONS and word.pos in _FINITE for word in typed)
        is_negated = any(word.text == "nt" for word in typed)
        return typed if is_fused or (is_negated and self._chance.random() < 0.25) else []
