"""The `ccgparse evaluate` command."""

import argparse
import json
import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

from ccgparse.base.errors import InputError
from ccgparse.base.hardware import cuda_device
from ccgparse.commands._parsing import add_decoder_option
from ccgparse.decoders import DEFAULT_DECODER, check_decoder, load_decoder
from ccgparse.evaluation.bootstrap import f1_difference
from ccgparse.evaluation.clause_matching import score_clauses
from ccgparse.evaluation.dependencies import score_dependencies
from ccgparse.evaluation.gold import read_gold
from ccgparse.evaluation.measures import Report
from ccgparse.evaluation.prediction import parse_texts, predict, predict_parses, predict_pos
from ccgparse.evaluation.relations import read_relations, score_relations
from ccgparse.evaluation.supertags import score_coverage, score_supertags, usages_of
from ccgparse.evaluation.tables import format_report
from ccgparse.evaluation.ud_scores import predict_ud, score_ud
from ccgparse.evaluation.universal import gold_tree, score_arcs
from ccgparse.evaluation.words import score_sentence_breaks, score_words
from ccgparse.formats import check_options, legend_of
from ccgparse.formats.sentences import Parse
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MODEL_HELP, ModelFolder
from ccgparse.taggers import TAGGERS, Tagger, load_tagger
from ccgparse.text.lemmas import load_lemmatiser
from ccgparse.treebank.conllu import read_conllu
from ccgparse.treebank.corpus import read_corpus
from ccgparse.treebank.meaning_bank import read_structures

logger = logging.getLogger(__name__)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "gold",
        nargs="+",
        type=Path,
        metavar="GOLD",
        help="AUTO, word|POS|category, *.grs, *.conllu or *.clf files, or a CCGbank folder",
    )
    add(
        "--split",
        choices=["dev", "test"],
        default="dev",
        help="of a CCGbank folder: section 00 (default) or 23",
    )
    add(
        "--parg",
        nargs="+",
        type=Path,
        default=[],
        metavar="FILE",
        help="PARG files with the gold dependencies",
    )
    add(
        "--training",
        nargs="+",
        type=Path,
        metavar="PATH",
        help="the training corpus, to score unseen words and usages",
    )
    add(
        "--clauses",
        type=Path,
        metavar="FILE",
        help="score these structures against *.clf, and not the model's",
    )
    add("--model", type=Path, metavar="DIR", help=MODEL_HELP)
    add_decoder_option(parser)
    add("--device", default="cpu", help="auto, cpu (default) or cuda[:N]")
    add("--format", choices=["tables", "json"], default="tables", help="default: tables")
    add(
        "--top",
        type=int,
        default=20,
        metavar="N",
        help="relations and confusions in the tables (default: 20)",
    )


def run(args: argparse.Namespace) -> None:
    if args.top < 0:
        raise InputError("--top cannot be negative")
    folder = ModelFolder.open(args.model)
    check_decoder(folder, args.decoder, read=True)
    conllu, grs, clf = (
        [path for path in args.gold if suffix in map(str.lower, path.suffixes)]
        for suffix in (".conllu", ".grs", ".clf")
    )
    ccg = [path for path in args.gold if path not in conllu + grs + clf]
    if not ccg and (args.parg or args.training):
        raise InputError("--parg and --training go with CCG gold data, not with CoNLL-U or relations")
    if args.clauses and not clf:
        raise InputError("--clauses goes with gold data in a *.clf file")
    report: Report = {}
    if clf:
        report |= _score_clf(clf, folder, args)
    if ccg:
        report |= _score_ccg(ccg, folder, args)
    if grs:
        report |= _score_grs(grs, folder, args)
    if conllu:
        report |= _score_conllu(conllu, folder, args)
    if args.format == "json":
        print(json.dumps({"model": folder.name, "decoder": args.decoder, **report}, indent=1))
    else:
        scored = (
            args.clauses
            if args.clauses and len(report) == 1
            else f"Model {folder.name}, decoder {args.decoder}"
        )
        print(f"{scored}\n\n{format_report(report, args.top)}", end="")


def _tagger(folder: ModelFolder, device: str) -> Tagger:
    """A kind that has no GPU path is scored on the CPU, whatever the device."""
    return load_tagger(folder, device if cuda_device(device) and TAGGERS[folder.tagger].on_device else "cpu")


def _score_ccg(paths: list[Path], folder: ModelFolder, args: argparse.Namespace) -> Report:
    golds = read_gold(paths, args.split, args.parg)
    if not golds:
        raise _no_sentences(paths)
    usages = usages_of(read_corpus(args.training).sentences) if args.training else None
    tagger = _tagger(folder, args.device)
    sentences, tables = [gold.words for gold in golds], load_tables(folder.path)
    predictions = list(predict(sentences, tagger, tables, load_decoder(args.decoder, folder, tables)))
    report = (
        score_coverage(predictions)
        | score_supertags(golds, predictions, usages)
        | score_dependencies(golds, predictions)
    )
    if args.decoder != DEFAULT_DECODER and "dependencies" in report:
        report["against_astar"] = [
            f1_difference(golds, list(predict(sentences, tagger, tables)), predictions)
        ]
    return report


def _score_grs(paths: list[Path], folder: ModelFolder, args: argparse.Namespace) -> Report:
    golds = [gold for path in paths for gold in read_relations(path)]
    if not golds:
        raise _no_sentences(paths)
    tagger = _tagger(folder, args.device)
    parses = _parses([gold.words for gold in golds], tagger, folder, args.decoder)
    return score_relations(golds, [parse.relations for parse in parses])


def _score_clf(paths: list[Path], folder: ModelFolder, args: argparse.Namespace) -> Report:
    golds = [structure for path in paths for structure in read_structures(path)]
    if not golds:
        raise _no_sentences(paths)
    if args.clauses:
        found = [structure.clauses for structure in read_structures(args.clauses)]
        if len(found) != len(golds):
            raise InputError(
                f"{args.clauses} has {len(found):,} structures, and the gold data {len(golds):,}"
            )
    elif not all(gold.text for gold in golds):
        raise InputError("each gold structure must start with its text, in a line that starts with %%%")
    else:
        check_options("clauses", None, folder)
        tables = load_tables(folder.path)
        legend, decoder = (
            legend_of(folder, tables, lemmas=True, meanings=True),
            load_decoder(args.decoder, folder, tables),
        )
        parses = parse_texts([gold.text for gold in golds], _tagger(folder, args.device), legend, decoder)
        found = [parse.meaning().clauses for parse in parses]
    return score_clauses([gold.clauses for gold in golds], found)


def _score_conllu(paths: list[Path], folder: ModelFolder, args: argparse.Namespace) -> Report:
    sentences = [sentence for path in paths for sentence in read_conllu(path)]
    if not sentences:
        raise _no_sentences(paths)
    tagger = _tagger(folder, args.device)
    words, report = [word for sentence in sentences for word in sentence.words], Report()
    if folder.has_ud:
        tables = load_tables(folder.path)
        decoder = load_decoder(args.decoder, folder, tables)
        report |= score_ud(words, list(predict_ud(sentences, folder, tagger, tables, decoder)))
    else:
        logger.warning("model %s has no Universal Dependencies, so LAS is not scored", folder.name)
    report |= score_sentence_breaks(sentences)
    if trees := [gold_tree(one.words) for one in sentences if any(word.relation for word in one.words)]:
        forms = [[word.form for word in tree] for tree in trees]
        report |= score_arcs(trees, _parses(forms, tagger, folder, args.decoder))
    if not folder.pos_tags:
        logger.warning("model %s has no POS tags, so neither they nor lemmas are scored", folder.name)
        return report
    tokens = [[word.form for word in sentence.words] for sentence in sentences]
    tags = predict_pos(tokens, tagger, folder.pos_tags)
    lemmatiser = load_lemmatiser(folder.path)
    return report | score_words(words, tags, lemmatiser)


def _parses(
    sentences: Sequence[Sequence[str]], tagger: Tagger, folder: ModelFolder, decoder: str
) -> Iterator[Parse]:
    tables = load_tables(folder.path)
    return predict_parses(sentences, tagger, tables, folder.pos_tags, load_decoder(decoder, folder, tables))


def _no_sentences(paths: list[Path]) -> InputError:
    return InputError(f"there are no sentences in {', '.join(map(str, paths))}")
