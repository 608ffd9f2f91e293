import pytest
from containers import build_image
from sandbox import Sandbox, committed_sources


@pytest.fixture
def sandbox():
    with Sandbox() as started:
        yield started


@pytest.fixture(scope="session")
def sources(tmp_path_factory):
    return committed_sources(tmp_path_factory.mktemp("sources"))


@pytest.fixture(scope="session")
def image(sources):
    build_image(sources)
