"""The options that `parse` and `corpus` share."""

import argparse
from collections.abc import Collection

from ccgparse.base.errors import InputError
from ccgparse.decoders import DECODERS, DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import MAX_NBEST, SearchOptions
from ccgparse.formats import FIELDS, FORMATS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import MODEL_HELP, ModelFolder
from ccgparse.pipeline.options import Output
from ccgparse.reading.file_types import FILE_TYPES, READING_OPTIONS, type_by_name
from ccgparse.reading.options import DEFAULT_ENCODING, Reading, checked_encoding
from ccgparse.text.options import Splitting


def add_parsing_options(parser: argparse.ArgumentParser, formats: list[str]) -> None:
    parser.add_argument(
        "--type", choices=FILE_TYPES, help="what the files are; default: what their names say"
    )
    parser.add_argument("--text-field", metavar="NAME", help="the key or column to parse; default: text")
    parser.add_argument("--id-field", metavar="NAME", help="one to copy to the results; default: id, if any")
    parser.add_argument("--encoding", help=f"of the input; default: {DEFAULT_ENCODING}")
    parser.add_argument(
        "--input",
        choices=["text", "lines", "tokens"],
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


def chosen_type(args: argparse.Namespace, name: str) -> str:
    """A name that says nothing, as a pipe's does, is text unless --text-field shows that it is not."""
    return args.type or type_by_name(name) or ("text" if args.text_field is None else "jsonl")


def check_reading(args: argparse.Namespace, types: Collection[str]) -> None:
    """Refuse an option that none of the files' types heeds."""
    readable = [type for type in FILE_TYPES if type in types]
    for option in READING_OPTIONS if readable else ():
        is_given = getattr(args, option) not in (None, False)
        if is_given and not any(option in FILE_TYPES[type].options for type in readable):
            flag, read_as = option.replace("_", "-"), " or ".join(readable)
            raise InputError(
                f"--{flag} does not apply to {read_as} files: leave it out, or give another --type"
            )
    if "conllu" in readable and args.input != "tokens" and (args.input or len(readable) > 1):
        raise InputError(
            "conllu files hold tokens, so they go with no other --input: parse them by themselves"
        )


def chosen_reading(args: argparse.Namespace, types: Collection[str]) -> Reading:
    as_ud = args.format in FORMATS and FORMATS[args.format].has_ud_words
    return Reading(
        input="tokens" if "conllu" in types else args.input or "text",
        text_field="text" if args.text_field is None else args.text_field,
        id_field=args.id_field,
        encoding=checked_encoding(DEFAULT_ENCODING if args.encoding is None else args.encoding),
        splitting=Splitting.of(_names(args.abbreviations), args.line_breaks, as_ud=as_ud),
    )


def _names(listed: str | None) -> tuple[str, ...] | None:
    return None if listed is None else tuple(listed.replace(",", " ").split())
