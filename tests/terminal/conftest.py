import pytest

from tests.support.terminal import terminal_beside


@pytest.fixture
def terminal(product, tmp_path):
    return terminal_beside(product, tmp_path / "local")
