import conllu
import pytest

from ccgparse.base.errors import InputError
from ccgparse.treebank.conllu import read_conllu

SENTENCE = """\
# sent_id = a-1
# text = Owls don't_
1 Owls owl NOUN NNS Number=Plur|Typo=Yes 2 nsubj 2:nsubj|3.1:nsubj _
2-3 don't _ _ _ _ _ _ _ SpaceAfter=No
2 do do AUX VBP _ 0 root 0:root _
3 n't not PART RB _ 2 advmod 2:advmod _
3.1 hunt hunt VERB VB _ _ _ 2:conj CopyOf=2
4 _ _ SYM NFP _ 2 punct 2:punct _

"""
TEXT = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in SENTENCE.splitlines(True))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_column_is_what_another_reader_finds(tmp_path, ending):
    (tmp_path / "in").write_bytes(f"{TEXT}{TEXT}# newpar\n\n{TEXT}".replace("\n", ending).encode("utf-8-sig"))
    sentences = list(read_conllu(tmp_path / "in"))
    assert [(one.line, one.starts_paragraph) for one in sentences] == [(3, True), (12, False), (23, True)]
    as_written = dict.fromkeys(["id", "xpos", "feats", "deps", "misc"], lambda row, i: row[i])
    (other,) = conllu.parse(TEXT, field_parsers=as_written)
    first = sentences[0]
    assert [[str(value).replace("None", "_") for value in row] for row in first.rows] == [
        [str(value).replace("None", "_") for value in row.values()] for row in other
    ]
    assert (first.id, first.text) == (other.metadata["sent_id"], other.metadata["text"])
    assert [(word.lemma, word.head, word.is_typo) for word in first.words] == [
        ("owl", 2, True),
        ("do", 0, False),
        ("not", 2, False),
        ("_", 2, False),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TEXT.replace("\t0\t", "\tx\t"), "line 5: HEAD"),
        (TEXT.replace("\t0\t", "\t5\t"), "line 5: the sentence has a HEAD past its end"),
        (TEXT.replace("\tRB", ""), "line 6: CoNLL-U has 10 columns"),
        (TEXT[:-1] * 2, "line 11: ID should be 5"),
    ],
)
def test_a_bad_row_is_named(tmp_path, text, message):
    (tmp_path / "in").write_text(text)
    with pytest.raises(InputError, match=message):
        list(read_conllu(tmp_path / "in"))
