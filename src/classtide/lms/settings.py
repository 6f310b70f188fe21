"""The operator's file that names the platforms to trust, and the record store."""

from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, SecretStr, ValidationError

from classtide.core.errors import InputError
from classtide.core.fields import Text
from classtide.media.text import read_toml


def is_secure(url: str, allow_loopback: bool = True) -> bool:
    parts = urlsplit(url)
    is_local = parts.scheme == "http" and parts.hostname in ("localhost", "127.0.0.1", "::1")
    is_private = (is_local and allow_loopback) or (parts.scheme == "https" and bool(parts.hostname))
    return is_private and parts.port != 0 and not parts.username


def _secure(url: str) -> str:
    if not is_secure(url):
        raise ValueError("it must be an https:// address, with no password in it")
    return url


Url = Annotated[Text, AfterValidator(_secure)]


class _Table(BaseModel):
    # Canvas's client ids and Moodle's deployment ids are all digits, and get typed without quotes.
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)


class Platform(_Table):
    issuer: Text
    client_id: Text
    deployment_ids: tuple[Text, ...] = Field(min_length=1)
    auth_url: Url
    keyset_url: Url


class RecordStore(_Table):
    endpoint: Url
    username: Text
    password: SecretStr

    @property
    def host(self) -> str:
        """What learners are told, and so the only place that their summaries may go."""
        return urlsplit(self.endpoint).netloc.lower()


class LmsSettings(_Table):
    platform: tuple[Platform, ...] = ()
    xapi: RecordStore | None = None


def read_lms_settings(path: Path) -> LmsSettings:
    try:
        settings = LmsSettings(**read_toml(path))
    except ValidationError as error:
        fault = error.errors()[0]
        where = " ".join(str(part + 1 if isinstance(part, int) else part) for part in fault["loc"])
        reason = {"extra_forbidden": "is not a setting", "tuple_type": "must be a list"}.get(fault["type"])
        raise InputError(f"{path}: {where}: {reason or fault['msg'].removeprefix('Value error, ')}") from None
    if len({(one.issuer, one.client_id) for one in settings.platform}) < len(settings.platform):
        raise InputError(f"{path}: lists one issuer and client_id twice; join their deployment_ids")
    if not (settings.platform or settings.xapi):
        raise InputError(f"{path}: has neither a [[platform]] nor an [xapi] table")
    return settings
