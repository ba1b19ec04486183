"""What a parser says of raw sentences, kept on disk in shards."""

import hashlib
import zlib
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

import orjson

from ccgparse.base.errors import ModelError, check_format
from ccgparse.base.writing import write_whole

FORMAT_VERSION = 1

Words = tuple[str, ...]
Opinion = dict[str, float]  # a word's likely categories, with their probabilities


class Vote(NamedTuple):
    categories: list[str]  # the supertags of a full parse; empty if there is none
    pos: list[str]  # may be empty
    opinions: list[Opinion]  # empty from a parser that has no probabilities


class Ballot(NamedTuple):
    votes: list[Vote]
    rule_counts: Counter[tuple[str, str]]  # from a parser that is not bound by a model's grammar tables


class Voter(Protocol):
    @property
    def key(self) -> str:
        """Names the parser, and changes whenever its votes would."""

    def vote(self, sentences: Sequence[Words]) -> Ballot: ...


def digest(*parts: object) -> str:
    return hashlib.sha256(orjson.dumps(parts, default=list)).hexdigest()[:16]


def ballot_of(voter: Voter, sentences: Sequence[Words], work: Path) -> Ballot:
    """The voter's ballot on a shard, whose file is named by its sentences and appears only when whole."""
    path = work / "votes" / voter.key / f"{digest(sentences)}.json.z"
    if path.exists():
        return _read(path)
    ballot = voter.vote(sentences)
    record = {
        "format_version": FORMAT_VERSION,
        "votes": [tuple(vote) for vote in ballot.votes],
        "rule_counts": [(*pair, count) for pair, count in ballot.rule_counts.items()],
    }
    write_whole(path, zlib.compress(orjson.dumps(record), 1))
    return ballot


def _read(path: Path) -> Ballot:
    try:
        record = orjson.loads(zlib.decompress(path.read_bytes()))
    except (zlib.error, orjson.JSONDecodeError) as error:
        raise ModelError(f"{path} is damaged: delete it, and it will be made again") from error
    check_format(path, record["format_version"], FORMAT_VERSION)
    counts = Counter({(left, right): count for left, right, count in record["rule_counts"]})
    return Ballot([Vote(*row) for row in record["votes"]], counts)
