"""Whom a chat message was for. It counts as public only if it has no addressee, or is to everyone."""

import re

FROM = "from|von|de|da|van|от"
_TO = "to|an|à|a|para|aan|naar|кому"
_EVERYONE = (
    r"everyone|everybody|all|all participants|(?:all )?panelists and attendees|alle|tout le monde|tous|todos"
    r"|tutti|iedereen|все"
)
_TO_EVERYONE = rf"\s(?:{_TO})\s{{1,4}}(?:{_EVERYONE})(?: \(?in (?:the )?meeting\)?)?\s{{0,4}}"
TO_EVERYONE = re.compile(f"{_TO_EVERYONE}(?::|$)", re.IGNORECASE)
# Small letters only, but for English: the "A" of "Learner A Smith" is an initial.
ADDRESSED = re.compile(rf"\s(?:(?i:to)|{_TO}|->|→)\s")
_MARKED = re.compile(
    r"[(\[（](?:priv|dire[ckt]|dm\b|私|ダイレクト"
    r"|(?:mess?ag+[ei]o?|mensa[jg]em?) (?:dire|priv)|en priv|лично)"
    r"[^()\[\]]{0,30}[)\]）]\s{0,4}(?:[:：]|$)",
    re.IGNORECASE,
)
_JOB_TITLE = re.compile(r"\((?:director|directeur|directrice|direktor)", re.IGNORECASE)
MAX_HEADING = 400


def is_marked_private(line: str) -> bool:
    """Whether it has Zoom's "(Direct Message):" or the like, which settles the matter in any form of file."""
    return any(not _JOB_TITLE.match(mark[0]) for mark in _MARKED.finditer(line[:MAX_HEADING]))


def public_sender(parties: str) -> str | None:
    """The sender in "Ada" or "Ada to Everyone". None for "Ada to Ben", and for whatever may mean that."""
    public = TO_EVERYONE.search(parties)
    sender = parties[: public.start()] if public and public.end() == len(parties) else parties
    # "Ada to Ben: pass it on to everyone" ends like a public heading too.
    is_addressed = ADDRESSED.search(sender) and (sender == parties or ":" in sender)
    return None if is_addressed or is_marked_private(parties) else sender
