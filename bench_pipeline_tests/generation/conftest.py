import pytest

from bench_pipeline.generation.providers import calls


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that would have been waited before each retry."""
    asked = []

    async def pause(seconds, stop):
        asked.append(seconds)

    monkeypatch.setattr(calls, "pause", pause)
    return asked
