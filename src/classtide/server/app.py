"""Puts the server together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI, Response
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Engine, select

from classtide.core.version import VERSION
from classtide.server import summaries, upkeep
from classtide.server.chores import repeat
from classtide.server.config import Config
from classtide.server.jobs import BEAT_S, Jobs
from classtide.server.live.hub import Hub
from classtide.server.web import accounts, frames, joining, lti, pages, recordings, rooms
from classtide.server.web.context import Db, Services, Teacher
from classtide.server.web.guard import Guard
from classtide.server.web.refusals import REFUSALS, answer_refusals

DESCRIPTION = """Send a key as `Authorization: Bearer KEY`. Learners' routes take a learner's token.

Frames go over WebSockets, at `/api/stream` and `/api/join/{code}/stream`; see docs/api.md."""


def create_app(config: Config, engine: Engine, origin: str) -> FastAPI:
    hub = Hub(engine)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        loops = [
            hub.run(),
            repeat("An upload's analysis", Jobs(config, engine).do_next, BEAT_S),
            repeat(
                "Deleting expired data",
                partial(asyncio.to_thread, upkeep.sweep, config, engine),
                upkeep.EVERY_S,
            ),
        ]
        if store := config.lms.xapi:
            summaries.retry_rejected(engine)
            send = partial(asyncio.to_thread, summaries.send_summaries, engine, store, origin)
            loops.append(repeat("Sending summaries", send, summaries.EVERY_S))
        tasks = [asyncio.create_task(loop) for loop in loops]
        yield
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await hub.tick()
        hub.pool.close()

    # The interactive docs are off because they load scripts from another site.
    about = {"title": "classtide", "version": VERSION, "description": DESCRIPTION}
    app = FastAPI(**about, docs_url=None, redoc_url=None, responses=REFUSALS, lifespan=lifespan)  # type: ignore[arg-type]
    app.state.services = Services(config, engine, hub)
    app.add_middleware(Guard)
    for module in (accounts, rooms, joining, recordings, frames, pages, lti):
        app.include_router(module.router)
    app.mount(
        "/static", StaticFiles(packages=[("classtide.server", "static"), ("classtide.report", "static")])
    )
    app.get("/healthz", tags=["operations"])(health)
    app.get("/metrics", tags=["operations"], response_class=Response)(read_metrics)
    answer_refusals(app)
    return app


def health(db: Db) -> dict[str, str]:
    db.execute(select(1))
    return {"status": "ok"}


def read_metrics(teacher: Teacher) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)
