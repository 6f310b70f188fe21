"""classtide serve"""

import re
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from classtide.cli.options import Device, ModelFolder
from classtide.cli.terminal import announce_download, say
from classtide.core.cores import keep_to_cores
from classtide.core.errors import SetupError

NEEDED = (
    "fastapi",
    "uvicorn",
    "alembic",
    "argon2",
    "segno",
    "websockets",
    "prometheus_client",
    "jwt",
    "httpx",
)


def require_server_extra() -> None:
    if not all(map(find_spec, NEEDED)):
        raise SetupError('the server needs its extra: in a checkout, run pip install ".[server]"')


def serve(
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535)] = 8000,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default, in your user's data folder.")
    ] = None,
    database: Annotated[
        str | None,
        typer.Option(
            metavar="URL",
            envvar="CLASSTIDE_DATABASE",
            help="postgresql://…, for several processes. By default, SQLite.",
        ),
    ] = None,
    model: ModelFolder = None,
    device: Device = None,
    cert: Annotated[
        Path | None,
        typer.Option(metavar="FILE", exists=True, dir_okay=False, help="A PEM certificate, for HTTPS."),
    ] = None,
    key: Annotated[
        Path | None, typer.Option(metavar="FILE", exists=True, dir_okay=False, help="Its private key.")
    ] = None,
    public_url: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Where users reach it, such as https://class.example.edu."),
    ] = None,
    lms: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", envvar="CLASSTIDE_LMS", help="TOML that names LTI platforms and an xAPI store."
        ),
    ] = None,
    reset_password: Annotated[
        str | None,
        typer.Option(metavar="USERNAME", help="Print a link with which this teacher chooses a new one."),
    ] = None,
) -> None:
    """Run live classes, self-paced lessons, uploads and the HTTP API."""
    if public_url and not re.fullmatch(r"https?://[^/\s?#]+/?", public_url):
        raise typer.BadParameter(
            "it looks like https://class.example.edu, with no path", param_hint="--public-url"
        )
    if key and not cert:
        raise typer.BadParameter("it needs --cert", param_hint="--key")
    require_server_extra()
    keep_to_cores()
    announce_download()

    import platformdirs
    from sqlalchemy import URL

    from classtide.analysis.models import open_model
    from classtide.lms.settings import LmsSettings, read_lms_settings
    from classtide.server.config import DEFAULT_DATABASE, Config
    from classtide.server.launch import launch

    folder = (data or platformdirs.user_data_path("classtide")).resolve()
    url = database or URL.create("sqlite", database=str(folder / DEFAULT_DATABASE)).render_as_string()
    platforms = read_lms_settings(lms) if lms else LmsSettings()
    config = Config(folder, url, public_url and public_url.lower().rstrip("/"), open_model(model), platforms)
    launch(
        config, host, port, (cert, key) if cert else None, reset_password and reset_password.casefold(), say
    )
