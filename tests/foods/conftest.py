import pytest

from kitchenscale.foods import load_table


@pytest.fixture(scope="session")
def table():
    return load_table()
