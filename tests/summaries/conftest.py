from tests.bridge.conftest import product, shared  # noqa: F401
