import pytest

from recognizer import Recognizer


@pytest.fixture(scope="package")
def recognizer():
    return Recognizer.load()
