"""Waiting that ends early if the entry stops."""

import asyncio
from contextlib import suppress

POLL_S = 0.02


async def pause(seconds: float, stop: asyncio.Event) -> bool:
    """Returns whether the entry has stopped, which also ends the pause."""
    with suppress(TimeoutError):
        await asyncio.wait_for(stop.wait(), seconds)
    return stop.is_set()
