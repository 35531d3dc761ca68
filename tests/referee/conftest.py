import pytest

from tests.referee.seen import ToldEvening


@pytest.fixture
def told(table):
    return ToldEvening(table)
