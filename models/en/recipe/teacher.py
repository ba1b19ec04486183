"""Having the teacher label the raw text, where the data folder does not hold its labels already."""

from itertools import chain
from pathlib import Path

from ccgparse.training.teacher.annotations import Annotation, read_annotations, write_annotations

# The most words to take from each source, or None for all.
SOURCES = {
    **dict.fromkeys(("everyday", "questions", "recipes", "sums", "wikinews", "speeches", "oanc")),
    **dict.fromkeys(("news", "fiction", "technical", "informal")),
    "wikipedia": 4_300_000,
}
_PART_SENTENCES = 2000


def labelled_file(name: str, data: Path, work: Path) -> Path:
    given, made = (folder / "labelled" / f"{name}.tsv.xz" for folder in (data, work))
    if given.exists():
        return given
    if not made.exists():
        label_text(data / "text" / f"{name}.txt.xz", made, SOURCES[name])
    return made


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
