import json
from pathlib import Path
from typing import NamedTuple

import pytest

from ccgparse.commands.main import main


class Outcome(NamedTuple):
    code: int
    messages: str
    directory: Path

    def lines(self, pattern):
        paths = sorted(self.directory.glob(pattern))
        return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]

    @property
    def records(self):
        return self.lines("shards/*")

    @property
    def rejects(self):
        return self.lines("rejects.jsonl")

    @property
    def manifest(self):
        return json.loads((self.directory / "manifest.json").read_bytes())

    @property
    def files(self):
        """All that a user gets, byte for byte."""
        paths = [*self.directory.glob("[!.]*.json*"), *self.directory.glob("[!.]*/*")]
        return {path.relative_to(self.directory).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def options(shipped_model, parser):
    return ["--model", str(shipped_model.path), "--device", "cpu"]


@pytest.fixture
def outcome():
    return lambda output: Outcome(0, "", Path(output))


@pytest.fixture
def corpus(options, tmp_path, capsys, monkeypatch):
    """Run the command in this process, in a scratch folder."""
    monkeypatch.chdir(tmp_path)

    def corpus(*arguments, output="out"):
        code = main(["corpus", *options, "--workers", "0", "--output", output, *arguments])
        return Outcome(code, capsys.readouterr().err, tmp_path / output)

    return corpus


@pytest.fixture
def documents(tmp_path, varied_sentences):
    """Write JSON Lines documents of three sentences each, with every fiftieth line broken."""

    def documents(count):
        with (tmp_path / "docs.jsonl").open("w") as file:
            for i in range(count):
                text = " ".join(varied_sentences[i % 297 : i % 297 + 3])
                print("{broken" if i % 50 == 7 else json.dumps({"id": i, "text": text}), file=file)
        return "docs.jsonl"

    return documents
