"""From raw text to a verdict of the E prover."""

import random
import re
import shutil
import subprocess
from collections import Counter
from pathlib import Path

import pytest

from ccgparse.formats import FORMATS
from ccgparse.semantics.drs import axioms

pytestmark = pytest.mark.skipif(not shutil.which("eprover"), reason="needs eprover")

FOLLOW = [
    "Every owl hunts. Tom is an owl. Does Tom hunt?",
    "A brown dog barked loudly. Did a dog bark?",
    "Ada bought and Tom cooked the beans. Did Ada buy the beans?",
    "No farmer owns a donkey. Tom owns a donkey. Is Tom not a farmer?",
    "If Ada sings, Tom dances. Ada sings. Does Tom dance?",
    "A letter was written by Ada. Did Ada write a letter?",
    "Tom read a book that Ada wrote. Did Ada write a book?",
    "Ada sang and danced. Did Ada dance?",
    "Every farmer who owns a donkey feeds it. Tom is a farmer. Tom owns a donkey. Does Tom feed a donkey?",
    "Ada and Tom laughed. Did Tom laugh?",
    "Every cat sleeps. Does every black cat sleep?",
    "Tom did not find the red key. Is there a red key?",
    "Ada knows that Tom sings. Does Tom sing?",
    "Ada does not regret that Tom left. Did Tom leave?",
    "Tom managed to escape. Did Tom escape?",
    "Ada is a clever nurse. Is Ada clever?",
    "Three cooks sang. Did at least two cooks sing?",
    "Half a million people marched. Did more than 450,000 people march?",
    "Tom is taller than Ada. Ada is taller than Bill. Is Tom taller than Bill?",
    "Tom sings only if Ada plays. Tom sings. Does Ada play?",
    "A tall man is riding a horse. Is the man riding a horse?",
    "Not only did Ada sing, she danced. Did Ada sing?",
    "Tom will not leave if Ada stays. Ada stays. Will Tom not leave?",
    "Tom sang, and Ada agreed. Did Tom sing?",
    "When Tom sang, Ada complained. Did Ada complain?",
    "Tom sang. Ada danced. Did Tom sing? Did Ada dance?",
]
DO_NOT_FOLLOW = [
    "Every owl hunts. Tom hunts. Is Tom an owl?",
    "A dog barked. Did a brown dog bark?",
    "Ada bought the rice and Tom cooked the beans. Did Ada buy the beans?",
    "No farmer owns a donkey. Tom is a farmer. Does Tom own a donkey?",
    "If Ada sings, Tom dances. Tom dances. Does Ada sing?",
    "Ada was called by Tom. Did Ada call Tom?",
    "Tom believes that Ada wrote a book. Did Ada write a book?",
    "Ada sang or danced. Did Ada dance?",
    "Tom might own a donkey. Does Tom own a donkey?",
    "Ada did not laugh. Did Ada laugh?",
    "Every black cat sleeps. Does every cat sleep?",
    "Tom wants to find a key. Does Tom find a key?",
    "Tom allegedly stole the car. Did Tom steal the car?",
    "Tom glorpishly stole the car. Did Tom steal the car?",
    "Ada is a putative heir. Is Ada an heir?",
    "At most three guests complained. Did a guest complain?",
    "Most tall sailors swim. Do most sailors swim?",
    "Tom would have won the race. Did Tom win the race?",
    "Ada was crossing the road. Did Ada cross the road?",
    "Ada voted against the plan. Did Ada vote for the plan?",
    "Ada sang. Tom danced. Did Ada sing because Tom danced?",
    "Tom sings only if Ada plays. Ada plays. Does Tom sing?",
    "Rex is a big ant. Every ant is an animal. Is Rex a big animal?",
    "Dragons breathe fire. Are there dragons?",
    "Tom was a child. Is Tom a child?",
    "Ada and Tom weigh 150 kilos. Does Ada weigh 150 kilos?",
    "Tom denied that he stole a red car. Did Tom deny that he stole a car?",
    "Ada is tired, but Tom is not. Does a pig fly?",
    "Some guests left. Did the guests leave?",
    "Dumbo is a small elephant. Is Dumbo small?",
    "Tom ran the race in two hours. Did Tom run the race in an hour?",
    "Half of the tall cooks sang. Did half of the cooks sing?",
    "This toy is red. Is that toy red?",
    "Tom enjoys singing. Is Tom singing?",
    "The mayor stole the car, police have said. Did the mayor steal the car?",
    "The mayor, it is alleged, stole the car. Did the mayor steal the car?",
    "The mayor stole the car, or so police believe. Did the mayor steal the car?",
    "The mayor stole the car, it is thought. Did the mayor steal the car?",
    "That Tom sang is unlikely. Did Tom sing?",
    "Tom sings? Does Tom sing?",
    "Tom sang. Did Tom sing? Did Ada dance?",
    "Tom sang. Did Ada dance? Did Tom sing?",
    "Tom sang. Did Tom sing? A red hat?",
]
CONTRADICT = [
    "Tom did not smoke. Tom smoked.",
    "The cook is not singing. The cook is singing.",
    "There is no man playing the piano. A man is playing the piano.",
    "Nobody is riding a bike. A girl is riding a bike.",
    "Not everyone slept. Everyone slept.",
    "She eats neither meat nor fish. She eats fish.",
    "Tom did not reply, nor did he pay. Tom paid.",
    "Tom almost drowned. Tom drowned.",
    "Ada is no longer a nurse. Ada is a nurse.",
    "Tom did not manage to escape. Tom escaped.",
    "Ada prevented Tom from leaving. Tom left.",
    "Fewer than four guests arrived. Six guests arrived.",
]
SUBJECTS = ["Tom", "Ada", "the cook", "she", "the tall pilot", "my brother"]
QUANTIFIERS = ["every owl", "no nurse", "not everyone", "few men", "neither Ada nor Tom", "at most two men"]
# Each in the past tense, and bare.
VERBS = [("bought", "buy"), ("painted", "paint"), ("hid", "hide"), ("managed to sell", "manage to sell")]
OBJECTS = ["a boat", "the red door", "three chairs", "every fence", "a fake coin", "a hat or a coat"]
ENDINGS = ["", "", " quickly", " yesterday", " slowly"]  # the parser may attach a preposition either way
ADVERBS = ["", "allegedly ", "almost ", "never ", "also ", "no longer ", "probably "]


def verdict(problem):
    command = ["eprover", "--auto", "--silent", "--processed-clauses-limit=3000"]
    run = subprocess.run(command, input=problem, capture_output=True, text=True)
    found = re.search(r"SZS status (\w+)", run.stdout)
    assert found, run.stderr
    return found[1]


def generated(seed, subjects, adverbs, count=25):
    """Pairs of a sentence and its denial."""
    rng = random.Random(seed)
    for _ in range(count):
        subject, (past, bare) = rng.choice(subjects), rng.choice(VERBS)
        subject, rest = subject[0].upper() + subject[1:], f"{rng.choice(OBJECTS)}{rng.choice(ENDINGS)}."
        yield f"{subject} {rng.choice(adverbs)}{past} {rest}", f"{subject} did not {bare} {rest}"


@pytest.mark.parametrize("text", FOLLOW + DO_NOT_FOLLOW)
def test_the_prover_decides(parser, text):
    problem = parser.render(text, format="tptp")
    assert verdict(problem) == ("Theorem" if text in FOLLOW else "CounterSatisfiable"), problem


@pytest.mark.parametrize("text", CONTRADICT)
def test_the_prover_finds_a_contradiction(parser, text):
    assert verdict(parser.render(text, format="tptp")) == "Unsatisfiable"


def test_no_sentence_refutes_itself_or_proves_an_unrelated_one(parser):
    for pair in generated(0, SUBJECTS + QUANTIFIERS, ADVERBS):
        for sentence in pair:
            problem = parser.render(sentences=[sentence, "Did a horse jump?"], format="tptp")
            assert verdict(problem) in ("CounterSatisfiable", "ResourceOut"), sentence


def test_no_sentence_is_consistent_with_its_denial(parser):
    for pair in generated(1, SUBJECTS, [""]):
        assert verdict(parser.render(sentences=list(pair), format="tptp")) == "Unsatisfiable", pair


def embeddings():
    """Of "Ada left", under words of every commitment, affirmed and denied."""
    infinitives = "manage fail forget refuse want try happen dare decline plan"
    clauses = "know regret realize prove say believe hope pretend"
    frames = [("Ada", verb, "to leave") for verb in infinitives.split()]
    frames += [("Tom", verb, "that Ada left") for verb in clauses.split()]
    frames += [("Tom", "force", "Ada to leave"), ("Tom", "see", "Ada leave"), ("Ada", "avoid", "leaving")]
    for subject, verb, rest in frames:
        yield from (f"{subject} {auxiliary} {verb} {rest}." for auxiliary in ("did", "did not", "might"))
    yield from (f"Ada {adverb} left." for adverb in ["never", "almost", "probably", "allegedly", "quietly"])
    yield from (
        f"Tom sang {word} Ada left." for word in ["because", "although", "after", "before", "if", "and"]
    )
    yield from [
        "Nobody left.",
        "Ada sang without leaving.",
        "Ada was able to leave.",
        "Ada was not able to leave.",
    ]


@pytest.mark.slow
def test_what_the_logic_proves_of_an_event_is_what_its_predicate_asserts(parser):
    proved = Counter()
    for text in embeddings():
        (sentence,) = parser.parse(text, fields=["predicates"])
        found = [(one.stance, one.negated) for one in sentence.predicates if one.lemma == "leave"]
        for is_negated, opposite in (False, "Ada did not leave."), (True, "Ada left."):
            if verdict(parser.render(sentences=[text, opposite], format="tptp")) == "Unsatisfiable":
                assert found == [("asserted", is_negated)], text
                proved[is_negated] += 1
    assert min(proved[False], proved[True]) >= 10


def test_numbers_are_ordered_though_each_sentence_knows_only_its_own():
    rng = random.Random(2)
    for _ in range(20):
        numbers = {rng.randrange(10 ** rng.randint(1, 5)) / rng.choice([1, 1, 100]) for _ in range(5)}
        small, large = (f"{number:g}" for number in sorted(numbers)[:2])
        facts = [*axioms.ORDER, *map(axioms.place_among_numbers, (small, large))]
        problem = "".join(f"fof(a{n}, axiom, {fact}).\n" for n, fact in enumerate(facts))
        goal = f"less({axioms.symbol('c_', small)},{axioms.symbol('c_', large)})"
        assert verdict(f"{problem}fof(q, conjecture, {goal}).\n") == "Theorem", (small, large)


def test_a_symbol_has_one_arity_in_any_text(parser):
    sentences = (Path(__file__).parents[1] / "recorded" / "sentences.txt").read_text().splitlines()
    sentences += ["He just kind of collapsed.", "The king of Spain slept.", "She knows how he left."]
    problem = parser.render(sentences=sentences, format="tptp")
    run = subprocess.run(["eprover", "--cnf", "--silent"], input=problem, capture_output=True, text=True)
    assert "CNFization successful" in run.stdout, run.stderr


@pytest.mark.parametrize(
    ("text", "forced", "reason"),
    [
        ("Close the door.", {}, "not parsed as a statement"),
        ("Ada or Tom said that " * 16 + "owls sing.", {}, "parts"),
        ("The mayor stole the car, police have said.", {5: r"(S/S)\S[dcl]"}, 'what "said" is said of'),
        ("", {}, "not analysed"),
    ],
)
def test_what_is_not_translated_asserts_nothing_and_says_why(parser, text, forced, reason):
    problem = parser.render(sentences=[text], constraints=[{"categories": forced}], format="tptp")
    assert "fof(" not in problem and re.search(f"^% not translated: .*{reason}", problem, re.MULTILINE)


def test_questions_make_one_conjecture_however_the_records_arrive():
    records = [b"%% a\nfof(s\xff, conjecture, %b).\n" % claim for claim in (b"p", b"q")]
    whole = b"% a\n% a\nfof(s2, conjecture, (p & q)).\n"
    assert (
        FORMATS["tptp"].document(records)
        == b"".join(FORMATS["tptp"].stream([[one] for one in records]))
        == whole
    )
