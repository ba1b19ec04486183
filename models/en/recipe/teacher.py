"""Having the teacher label the raw text, where the data folder does not hold its labels already."""

from contextlib import closing
from itertools import chain
from pathlib import Path

from ccgparse.training.teacher.annotations import Annotation, read_annotations, write_annotations
from ccgparse.treebank.conllu import read_conllu

# The most words to take from each source, or None for all.
SOURCES = {
    **dict.fromkeys(("everyday", "questions", "recipes", "sums", "wikinews", "speeches", "oanc")),
    **dict.fromkeys(("news", "fiction", "technical", "informal")),
    "wikipedia": 2_700_000,
}
UD_TREEBANKS = {"ewt": "ewt-train.conllu.xz", "gum": "gum.conllu.xz"}
READINGS = "readings.sqlite"
_PART_SENTENCES = 2000


def labelled_file(name: str, data: Path, work: Path) -> Path:
    given, made = (folder / "labelled" / f"{name}.tsv.xz" for folder in (data, work))
    if given.exists():
        return given
    if not made.exists():
        label_text(data / "text" / f"{name}.txt.xz", made, SOURCES[name])
    return made


def labelled_treebank(name: str, data: Path, work: Path) -> Path:
    """The teacher's trees for the words of one of `UD_TREEBANKS`, sentence for sentence."""
    from ccgparse.training.teacher.store import ReadingStore  # needs PyTorch and spaCy

    if not (path := work / "labelled" / f"{name}.tsv.xz").exists():
        sentences = [tuple(w.form for w in s.words) for s in read_conllu(data / "ud" / UD_TREEBANKS[name])]
        path.parent.mkdir(parents=True, exist_ok=True)
        with closing(ReadingStore(work / READINGS, "auto")) as store:
            read = zip(sentences, store.read(sentences), strict=True)
            write_annotations((Annotation(words, *reading[:3]) for words, reading in read), path)
    return path


def label_text(text: Path, output: Path, max_words: int | None) -> None:
    """The work is kept in parts beside `output`, so a run that is stopped goes on where it was."""
    from ccgparse.taggers.large.reader import Reader  # needs PyTorch and spaCy
    from ccgparse.training.tritraining.raw_text import sample_sentences

    sentences, reader, parts = sample_sentences(text, max_words), Reader(entities=True), []
    output.parent.mkdir(parents=True, exist_ok=True)
    for start in range(0, len(sentences), _PART_SENTENCES):
        parts.append(output.with_name(f"{start}-{output.name}"))
        if not parts[-1].exists():
            part = sentences[start : start + _PART_SENTENCES]
            read = zip(part, reader.read(part), strict=True)
            write_annotations((Annotation(words, *r[:3], r.entities) for words, r in read), parts[-1])
    write_annotations(chain.from_iterable(map(read_annotations, parts)), output)
    for path in parts:
        path.unlink()
