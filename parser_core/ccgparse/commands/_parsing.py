"""The options that `parse` and `corpus` share."""

import argparse
import sys
from collections.abc import Iterable

from ccgparse.decoders import DECODERS, DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import MAX_NBEST, SearchOptions
from ccgparse.formats import FIELDS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MODEL_HELP, ModelFolder
from ccgparse.pipeline.options import Output
from ccgparse.reading.options import DEFAULT_ENCODING, FILE_TYPES, Reading, checked_encoding, type_by_name
from ccgparse.text.options import Splitting

_ADVICE = {
    "jsonl": "--type jsonl takes the field that --text-field names",
    "parquet": "--type parquet takes the column that --text-field names",
    "conllu": "--type conllu takes its tokens",
}


def add_parsing_options(parser: argparse.ArgumentParser, formats: list[str], usual_type: str) -> None:
    parser.add_argument("--type", choices=FILE_TYPES, help=f"what the files are; default: {usual_type}")
    parser.add_argument("--text-field", metavar="NAME", help="of JSON Lines or Parquet; default: text")
    parser.add_argument(
        "--encoding", default=DEFAULT_ENCODING, help=f"of the input; default: {DEFAULT_ENCODING}"
    )
    parser.add_argument(
        "--input",
        choices=["text", "lines", "tokens"],
        default="text",
        help="running text (the default), one sentence a line, or one a line with spaces between its words",
    )
    parser.add_argument("--abbreviations", metavar="A,B", help="words whose full stop never ends a sentence")
    parser.add_argument("--line-breaks", action="store_true", help="end a sentence at every line break too")
    parser.add_argument(
        "--format",
        choices=formats,
        default="json",
        metavar="NAME",
        help=f"one of {', '.join(formats)}; default: json, one object a line",
    )
    parser.add_argument("--fields", metavar="A,B", help=f"the keys of json, from: {', '.join(FIELDS)}")
    parser.add_argument(
        "--nbest",
        type=int,
        default=1,
        metavar="N",
        help=f"parses of each sentence, up to {MAX_NBEST}; default: 1",
    )
    parser.add_argument(
        "--roots", metavar="A,B", help="the categories that a full parse may have; default: the model's"
    )
    parser.add_argument(
        "--beam",
        type=float,
        metavar="P",
        help="the share of a word's best probability that a category needs; default: 0.0001",
    )
    add_decoder_option(parser)
    parser.add_argument("--model", metavar="DIR", help=MODEL_HELP)
    parser.add_argument("--device", default="auto", help="where to tag: auto (the default), cpu, cuda[:N]")
    parser.add_argument(
        "--workers",
        type=int,
        metavar="N",
        help="processes to parse in, or 0 for this one; default: one a core, fewer for small files",
    )


def add_decoder_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--decoder",
        choices=DECODERS,
        default=DEFAULT_DECODER,
        help="A* on the tagger's scores (the default), CKY, or A* on the tagger and the parse model combined",
    )


def chosen_output(args: argparse.Namespace, format: str, folder: ModelFolder) -> Output:
    fields = _names(args.fields)
    check_options(format, fields, folder)
    search = SearchOptions(args.nbest, _names(args.roots), args.beam, args.decoder)
    check_decoder(folder, search.decoder, read=True)
    if search.roots:
        search.check(load_tables(folder.path))
    return Output(format, fields, search.unless_usual())


def chosen_reading(args: argparse.Namespace) -> Reading:
    return Reading(
        input="tokens" if args.type == "conllu" else args.input,
        text_field="text" if args.text_field is None else args.text_field,
        encoding=checked_encoding(args.encoding),
        splitting=Splitting.of(_names(args.abbreviations), args.line_breaks),
    )


def warn_of_prose(names: Iterable[str]) -> None:
    """Of files that are read as text although their names say otherwise. Once for each type."""
    for type, name in {type_by_name(name): name for name in names}.items():
        if type != "text":
            print(f"ccgparse: {name} is read as plain text, markup and all. {_ADVICE[type]}", file=sys.stderr)


def _names(listed: str | None) -> tuple[str, ...] | None:
    return None if listed is None else tuple(listed.replace(",", " ").split())
