import pytest

from sayso.outbox.streams import Streams


@pytest.fixture
def settings(settings):
    """No model to load, and a sweeper that is soon there."""
    return settings.model_copy(update={"local_model": False, "stuck_seconds": 0.3})


@pytest.fixture
async def redis(settings):
    opened = Streams(settings.redis_url, settings.stream_prefix)
    yield opened
    await opened.aclose()
