"""From raw text to a verdict of the E prover."""

import shutil
import subprocess

import pytest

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
]


@pytest.mark.skipif(not shutil.which("eprover"), reason="needs eprover")
@pytest.mark.parametrize("text", FOLLOW + DO_NOT_FOLLOW)
def test_the_prover_decides(parser, text):
    problem = parser.render(text, format="tptp")
    command = ["eprover", "--auto", "--silent", "--cpu-limit=20"]
    verdict = subprocess.run(command, input=problem, capture_output=True, text=True).stdout
    assert f"SZS status {'Theorem' if text in FOLLOW else 'CounterSatisfiable'}" in verdict, problem
