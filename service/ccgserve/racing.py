"""Runs awaitables side by side, until the first of them ends."""

import asyncio
from collections.abc import Awaitable


async def first(*awaitables: Awaitable[object]) -> None:
    """Wait for one to end, cancel the others, and raise its error if it has one."""
    tasks = [asyncio.ensure_future(one) for one in awaitables]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
