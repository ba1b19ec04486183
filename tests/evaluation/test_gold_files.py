import pytest

from ccgparse.base.errors import InputError
from ccgparse.evaluation.analysis import Link
from ccgparse.evaluation.gold import read_gold

VERB = r"S[dcl]\NP"
TREE = (
    r"(<T S[dcl] 1 2> (<T NP[nb] 1 2> (<L NP[nb]/N DT DT The NP[nb]/N>) (<L N NNS NNS owls N>) ) "
    rf"(<L {VERB} VBP VBP hunt {VERB}>) )"
)
AUTO = f"ID=a.1 PARSER=GOLD NUMPARSE=1\n{TREE}\nID=a.3 PARSER=GOLD NUMPARSE=1\n{TREE}\n"
# Unlike the derivations, so that the tests see where the dependencies came from.
PARG = (
    f'<s id="a.1"> 2\n1 \t 0 \t NP[nb]/N \t 1 \t owls The\n0 \t 2 \t {VERB} \t 1 \t The hunt <XB>\n<\\s>\n'
    '<s id="a.2"> 1\n1 0 N/N 1 b a\n<\\s>\n<s id="a.3"> 2\n<\\s>\n'
)
PARG_LINKS = [{Link(0, "NP/N", 1, 1), Link(2, VERB, 1, 0)}, set()]


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8-sig", newline="\r\n")
    return path


def test_dependencies_are_read_off_derivations(tmp_path):
    gold, _ = read_gold([save(tmp_path / "a.auto", AUTO)], "dev")
    assert gold.categories == ["NP/N", "N", VERB]
    assert gold.links == {Link(0, "NP/N", 1, 1), Link(2, VERB, 1, 1)}


def test_parg_files_are_matched_by_id(tmp_path):
    golds = read_gold([save(tmp_path / "a.auto", AUTO)], "dev", [save(tmp_path / "a.parg", PARG)])
    assert [gold.links for gold in golds] == PARG_LINKS


def test_a_ccgbank_folder_brings_its_own_parg_files(tmp_path):
    save(tmp_path / "data/AUTO/00/other.auto", "not read")
    save(tmp_path / "data/AUTO/23/a.auto", AUTO)
    save(tmp_path / "data/PARG/23/a.parg", PARG)
    assert [gold.links for gold in read_gold([tmp_path], "test")] == PARG_LINKS


@pytest.mark.parametrize(
    ("gold", "parg", "message"),
    [
        (AUTO, PARG.replace("a.3", "a.4"), r"line 4: the PARG files have no sentence a\.3"),
        (AUTO, PARG.replace("0 \t 2", "0 \t 3"), "past the sentence's end"),
        (AUTO, PARG + PARG, "twice"),
        (AUTO, "1 0 N/N 1 b a", "before the first"),
        (AUTO, "\nowls hunt", "line 2: a PARG line"),
        (TREE, PARG, "no ID="),
        ("Owls|NNS|N", PARG, "go with AUTO"),
    ],
)
def test_files_that_do_not_fit_are_refused(tmp_path, gold, parg, message):
    with pytest.raises(InputError, match=message):
        read_gold([save(tmp_path / "gold", gold)], "dev", [save(tmp_path / "a.parg", parg)])
