import pytest

from ccgparse import ModelError
from ccgparse.model.folder import ModelFolder
from ccgparse.taggers.large.installation import pipeline_path


@pytest.fixture(scope="session")
def large_model(parser):
    try:
        pipeline_path()
    except ModelError as error:
        pytest.skip(str(error))
    return ModelFolder.open("en-large")


@pytest.fixture(scope="session")
def reader(large_model):
    from ccgparse.taggers.large.reader import Reader

    return Reader()
