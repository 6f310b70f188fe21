"""Work in the background, which outlasts a database or a disk that is failing."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from sqlalchemy.exc import SQLAlchemyError

from classtide.core.errors import one_line

log = logging.getLogger(__name__)


async def repeat(what: str, task: Callable[[], Awaitable[object]], every_s: float) -> None:
    """A task that returns something true has more to do, and is not kept waiting."""
    while True:
        try:
            if await task():
                continue
        except (SQLAlchemyError, OSError) as error:
            log.error("%s failed, and will be tried again: %s", what, one_line(error))
        except Exception:  # or it would stop for good without a word
            log.exception("%s failed", what)
        await asyncio.sleep(every_s)
