"""Puts the server together."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Engine, select
from sqlalchemy.exc import DBAPIError, IntegrityError
from starlette.exceptions import HTTPException

from classtide.core.version import VERSION
from classtide.lms.lti import Refused
from classtide.server import summaries, upkeep
from classtide.server.chores import repeat
from classtide.server.config import Config
from classtide.server.jobs import BEAT_S, Jobs
from classtide.server.live.hub import Hub
from classtide.server.store.database import first_line
from classtide.server.web import accounts, frames, joining, lti, pages, recordings, rooms
from classtide.server.web.context import Db, Services, Teacher
from classtide.server.web.guard import Guard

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
    app = FastAPI(**about, docs_url=None, redoc_url=None, lifespan=lifespan)  # type: ignore[arg-type]
    app.state.services = Services(config, engine, hub)
    app.add_middleware(Guard)
    for module in (accounts, rooms, joining, recordings, frames, pages, lti):
        app.include_router(module.router)
    app.mount(
        "/static", StaticFiles(packages=[("classtide.server", "static"), ("classtide.report", "static")])
    )
    app.get("/healthz", tags=["operations"])(health)
    app.get("/metrics", tags=["operations"], response_class=Response)(read_metrics)
    app.exception_handler(HTTPException)(_refusal)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(Refused)(lti.refuse_launch)
    for failure in (DBAPIError, OSError):
        app.exception_handler(failure)(_unavailable)
    return app


def health(db: Db) -> dict[str, str]:
    db.execute(select(1))
    return {"status": "ok"}


def read_metrics(teacher: Teacher) -> Response:
    """In Prometheus's text format."""
    return Response(generate_latest(), media_type=CONTENT_TYPE_LATEST)


async def _refusal(request: Request, error: HTTPException) -> Response:
    if request.method != "GET" or "text/html" not in request.headers.get("accept", ""):
        return JSONResponse({"detail": error.detail}, error.status_code, error.headers)
    if error.status_code == 401:
        return RedirectResponse("/signin", 303)
    return pages.page("refusal.html", error.status_code, message=error.detail)


async def _unavailable(request: Request, error: Exception) -> Response:
    if isinstance(error, IntegrityError):
        return await _refusal(request, HTTPException(409, "Another request changed this meanwhile."))
    logging.getLogger(__name__).error("A request failed: %s", first_line(error))
    return await _refusal(request, HTTPException(503, "The server cannot use its storage just now."))


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """Unlike FastAPI's own answer, this does not send the input back: it may be a password."""
    faults = [{key: fault[key] for key in ("loc", "msg", "type")} for fault in error.errors()]
    return JSONResponse({"detail": faults}, 422)
