"""Puts the server together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from sqlalchemy import Engine, select
from starlette.exceptions import HTTPException

from classtide.core.version import VERSION
from classtide.server.config import Config
from classtide.server.jobs import Jobs
from classtide.server.live.hub import Hub
from classtide.server.upkeep import keep_up
from classtide.server.web import accounts, frames, joining, pages, recordings, rooms
from classtide.server.web.context import Db, Services, Teacher
from classtide.server.web.guard import Guard

DESCRIPTION = """Send a key as `Authorization: Bearer KEY`. Learners' routes take a learner's token.

Frames go over WebSockets, at `/api/stream` and `/api/join/{code}/stream`; see docs/api.md."""


def create_app(config: Config, engine: Engine) -> FastAPI:
    hub = Hub(engine)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        tasks = [
            asyncio.create_task(job)
            for job in (hub.run(), Jobs(config, engine).run(), keep_up(config, engine))
        ]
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
    for module in (accounts, rooms, joining, recordings, frames, pages):
        app.include_router(module.router)
    app.mount(
        "/static", StaticFiles(packages=[("classtide.server", "static"), ("classtide.report", "static")])
    )
    app.get("/healthz", tags=["operations"])(health)
    app.get("/metrics", tags=["operations"], response_class=Response)(read_metrics)
    app.exception_handler(HTTPException)(_refusal)
    app.exception_handler(RequestValidationError)(_invalid)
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


async def _invalid(request: Request, error: RequestValidationError) -> Response:
    """Unlike FastAPI's own answer, this does not send the input back: it may be a password."""
    faults = [{key: fault[key] for key in ("loc", "msg", "type")} for fault in error.errors()]
    return JSONResponse({"detail": faults}, 422)
