"""The gold treebanks, converted and split."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from ccgparse.grammar.derivation import Derivation
from ccgparse.training.teacher.annotations import Annotation, read_annotations
from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.conversion.plans import ConversionError
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank
from ccgparse.treebank.tagged import TaggedSentence, tagged_from_derivation
from models.en.recipe.shards import Parsed, Shard
from models.en.recipe.teacher import UD_TREEBANKS, labelled_treebank

TREEBANKS = ("masc", "gum", "craft")
# None of these MASC documents is in the raw text, which shares a source with several others.
HELD_OUT = ("110CYL", "Article247", "NapierDianne", "lw1", "pmed")
DEV_EVERY = 12  # of GUM's documents


def convert_gold(path: Path, folder: Path) -> Path:
    """Write a treebank's parts as AUTO files, and its training part as a shard too, whose path this is."""
    treebank = path.name.partition(".")[0]
    if (shard := folder / f"{treebank}.safetensors").exists():
        return shard
    parts: dict[str, list[tuple[str, Derivation]]] = defaultdict(list)
    coverage, documents = Coverage(), dict[str, int]()
    for name, derivation in convert_treebank(path, coverage):
        number = documents.setdefault(name.rpartition(".")[0], len(documents))
        part = treebank
        if treebank == "masc" and name.startswith(HELD_OUT):
            part = "masc-held-out"
        elif treebank == "gum" and number % DEV_EVERY == 0:
            part = "gum-dev"
        parts[part].append((name, derivation))
    print(f"{treebank}: {coverage}", flush=True)
    folder.mkdir(parents=True, exist_ok=True)
    for part, entries in parts.items():
        text = "".join(f"ID={name}\n{format_auto(derivation)}\n" for name, derivation in entries)
        (folder / f"{part}.auto").write_text(text, "utf-8")
    Shard.of((tagged_from_derivation(derivation), derivation) for _, derivation in parts[treebank]).save(
        shard
    )
    return shard


def convert_web(data: Path, work: Path) -> Path:
    """A shard of EWT, with its own POS tags and the derivations of the teacher's trees."""
    if not (shard := work / "ewt.safetensors").exists():
        sentences = read_conllu(data / "ud" / UD_TREEBANKS["ewt"])
        tags = (tuple(word.pos or "XX" for word in sentence.words) for sentence in sentences)
        Shard.of(map(_retagged, read_annotations(labelled_treebank("ewt", data, work)), tags)).save(shard)
    return shard


def _retagged(tree: Annotation, tags: tuple[str, ...]) -> Parsed:
    """A tree is wrong if it mistakes which words are verbs. Its sentence then teaches POS tags alone."""
    if [tag[:2] == "VB" for tag in tags] == [tag[:2] == "VB" for tag in tree.pos]:
        with suppress(ConversionError):
            derivation = tree._replace(pos=tags).derivation()
            return tagged_from_derivation(derivation)._replace(words=tree.words, pos=tags), derivation
    return TaggedSentence(tree.words, tags, (None,) * len(tags)), None
