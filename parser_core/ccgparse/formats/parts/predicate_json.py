"""The field `predicates` as JSON, for a whole batch."""

from itertools import pairwise

import numpy as np

from ccgparse.derivations.analysis import PREDICATES, Analysis
from ccgparse.derivations.results import NONE
from ccgparse.english.auxiliaries import CLIPPED
from ccgparse.english.circumstances import Kind
from ccgparse.english.commitment import Stance
from ccgparse.formats.parts.escaping import json_string
from ccgparse.semantics.predicates.tables import DeepRole, Part, Predicates
from ccgparse.text.lemmas import straighten

STANCES = [stance.value for stance in Stance]
_MODALS = (
    CLIPPED
    | {"'ll": "will", "'d": "would"}
    | dict.fromkeys(["have", "has", "had", "having", "got"], "have to")
)
_ROLES = [f'"role":"{role.name.lower()}"' for role in DeepRole]
_KINDS = [f'"kind":"{kind.name.lower()}"' for kind in Kind]
_LABELS = np.array([*_ROLES, *_KINDS], object)


def lemmas_and_modals(analysis: Analysis) -> tuple[list[str], list[str | None]]:
    """A lemma has any particle: "give up"."""
    found: Predicates = analysis.found[PREDICATES]
    verbs, words = found.verbs, found.words
    firsts = analysis.batch.sentence_bounds[verbs.sentence].tolist()
    lemmas = [
        (lemma if particle == NONE else f"{lemma} {words[first + particle]}").lower()
        for lemma, first, particle in zip(found.lemmas, firsts, verbs.particle.tolist(), strict=True)
    ]
    modals = (
        None if modal == NONE else straighten(words[first + modal]).lower()
        for first, modal in zip(firsts, verbs.modal.tolist(), strict=True)
    )
    return lemmas, [modal and _MODALS.get(modal, modal) for modal in modals]


def predicates_json(analysis: Analysis) -> list[str]:
    """One list a sentence."""
    found: Predicates = analysis.found[PREDICATES]
    batch, verbs, phrases = analysis.batch, found.verbs, _phrases(analysis, found)
    places = found.phrases.verb * len(Part) + found.phrases.part
    bounds = np.searchsorted(places, np.arange(len(verbs.word) * len(Part) + 1)).tolist()
    words = batch.sentence_bounds[verbs.sentence] + verbs.word
    rows = zip(
        *(column.tolist() for column in (verbs.word, verbs.is_negated, verbs.stance)),
        *lemmas_and_modals(analysis),
        _offsets(analysis, words, words),
        *(bounds[part :: len(Part)] for part in range(len(Part) + 1)),
        strict=False,
    )
    objects = [
        f'{{"verb":{verb},"lemma":{json_string(lemma)},"negated":{"true" if is_negated else "false"},'
        f'"modal":{json_string(modal) if modal else "null"},"arguments":[{",".join(phrases[start:source])}],'
        f'"stance":"{STANCES[stance]}","source":{phrases[source] if source < modifiers else "null"},'
        f'"modifiers":[{",".join(phrases[modifiers:end])}],"offsets":{offsets}}}'
        for verb, is_negated, stance, lemma, modal, offsets, start, source, modifiers, end in rows
    ]
    sentences = np.searchsorted(verbs.sentence, np.arange(batch.n_sentences + 1)).tolist()
    return [f"[{','.join(objects[start:end])}]" for start, end in pairwise(sentences)]


def _phrases(analysis: Analysis, found: Predicates) -> list[str]:
    phrases, words = found.phrases, found.words
    firsts = analysis.batch.sentence_bounds[found.verbs.sentence[phrases.verb]]
    labels = _LABELS[phrases.label + len(_ROLES) * (phrases.part == Part.MODIFIER)]
    columns = (labels, phrases.head, phrases.start, phrases.end)
    rows = zip(
        *(column.tolist() for column in columns),
        _offsets(analysis, firsts + phrases.start, firsts + phrases.end - 1),
        (firsts + phrases.preposition_start).tolist(),
        (firsts + phrases.preposition_end).tolist(),
        strict=True,
    )
    return [
        f'{{{label},"head":{head},"start":{start},"end":{end},"offsets":{offsets},'
        f'"preposition":{json_string(" ".join(words[a:b]).lower()) if a < b else "null"}}}'
        for label, head, start, end, offsets, a, b in rows
    ]


def _offsets(analysis: Analysis, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
    offsets = analysis.batch.offsets
    pairs = zip(offsets[firsts, 0].tolist(), offsets[lasts, 1].tolist(), strict=True)
    return ["null" if start < 0 else f"[{start},{end}]" for start, end in pairs]
