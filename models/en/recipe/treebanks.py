"""The gold treebanks, converted and split."""

from collections import defaultdict
from pathlib import Path

from ccgparse.grammar.derivation import Derivation
from ccgparse.treebank.auto import format_auto
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.conversion.treebanks import Coverage, convert_treebank
from ccgparse.treebank.tagged import TaggedSentence, tagged_from_derivation
from models.en.recipe.shards import Shard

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


def pos_sentences(path: Path) -> list[TaggedSentence]:
    """Gold POS tags, with no categories."""
    sentences = ([(word.form, word.pos, None) for word in s.words] for s in read_conllu(path))
    return [TaggedSentence(*zip(*rows, strict=True)) for rows in sentences]
