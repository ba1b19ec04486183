from io import BytesIO

import pytest

from ccgparse.reading.file_reader import FileReader
from ccgparse.reading.options import Reading


@pytest.fixture
def items():
    """A file's records and rejects, with each document whole."""

    def items(type, data, **options):
        data = data.encode() if isinstance(data, str) else data
        return list(FileReader(BytesIO(data), "in", type, Reading("lines", **options)))

    return items
