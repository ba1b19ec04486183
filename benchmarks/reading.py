"""Peak memory of reading each type of file, at two sizes: python -m benchmarks.reading FILE."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from ccgparse.base.files import read_lines

TYPES = ("text", "jsonl", "csv", "tsv", "parquet", "conllu")
_WORDS_A_SENTENCE = 20
# VmHWM, since getrusage would count what the parent held when it forked.
_READ = """
import re, sys
from ccgparse.reading.blocks import BLOCK_SIZE, gather, read_items
from ccgparse.reading.options import Reading
path, type = sys.argv[1:]
reading = Reading("tokens" if type == "conllu" else "text")
with open(path, "rb") as file:
    blocks = gather(read_items(file, path, type, reading), BLOCK_SIZE, reading)
    assert not any(block.rejects for block in blocks)
print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def write(path: Path, type: str, rows: Iterator[tuple[int, str]]) -> None:
    if type == "parquet":  # in one row group, which is the hardest to stream
        ids, texts = zip(*rows, strict=True)
        pq.write_table(
            pa.table({"id": ids, "text": texts}), path, row_group_size=len(ids), use_dictionary=False
        )
        return
    with path.open("w", encoding="utf-8", newline="") as file:
        if type in ("csv", "tsv"):
            writer = csv.writer(file, "excel" if type == "csv" else "excel-tab")
            writer.writerow(["id", "text"])
            writer.writerows(rows)
        elif type == "conllu":
            for _, text in rows:
                file.writelines(f"{i}\t{word}" + "\t_" * 8 + "\n" for i, word in enumerate(text.split(), 1))
                file.write("\n")
        else:
            file.writelines(
                f"{text if type == 'text' else json.dumps({'id': id, 'text': text})}\n\n" for id, text in rows
            )


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.reading", description=__doc__)
    parser.add_argument("file", type=Path, help="a sentence a line, which are repeated as needed")
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--types", nargs="+", choices=TYPES, default=TYPES)
    args = parser.parse_args()
    sentences = list(filter(None, map(str.strip, read_lines(args.file))))
    with tempfile.TemporaryDirectory() as scratch:
        for type in args.types:
            path, peaks = Path(scratch, type), []
            fewest = (
                args.rows // _WORDS_A_SENTENCE if type == "conllu" else args.rows
            )  # a row is a word there
            for rows in fewest, 10 * fewest:
                write(path, type, islice(enumerate(cycle(sentences)), rows))
                peaks.append(int(subprocess.check_output([sys.executable, "-c", _READ, path, type])) / 1000)
            print(
                f"{type}: {peaks[0]:.0f} MB, then {peaks[1]:.0f} MB: {peaks[1] / peaks[0]:.2f} times",
                flush=True,
            )


if __name__ == "__main__":
    main()
