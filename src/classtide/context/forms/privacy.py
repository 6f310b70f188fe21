"""Whom a chat message was for. It counts as public only if it has no addressee, or is to everyone."""

import re

FROM = "from|von|de|da|van|от|開始"
_TO = "to|an|à|a|para|aan|naar|кому|終了"
_EVERYONE = (
    r"everyone|everybody|all|all participants|(?:all )?panelists and attendees|alle|tout le monde|tous|todos"
    r"|tutti|iedereen|все|皆様|全員"
)
_TO_EVERYONE = rf"\s(?:{_TO})\s{{1,4}}(?:{_EVERYONE})(?: \(?in (?:the )?meeting\)?)?\s{{0,4}}"
TO_EVERYONE = re.compile(f"{_TO_EVERYONE}(?::|$)", re.IGNORECASE)
# Small letters only, but for English: the "A" of "Learner A Smith" is an initial.
# Zoom's older forms put two spaces around the word, in whatever language.
ADDRESSED = re.compile(rf"\s(?:(?i:to)|{_TO}|->|→)\s|\s\s\S{{1,12}}\s\s")
_MARK = (
    r"priva[td]\w{0,6}|(?:en )?privé\w{0,7}|dm|direktnachricht|(?:direct|private) (?:message|bericht)"
    r"|(?:message|messaggio|mensaje|mensagem) (?:dire|priv)\w{1,4}"
    r"|личн[\w ]{1,12}|ダイレクト.{0,7}|プライベート"
)
_MARKED = re.compile(rf"[(\[（](?:{_MARK})[)\]）]\s{{0,4}}[:：]", re.IGNORECASE)
MAX_HEADING = 400


def is_marked_private(line: str) -> bool:
    """Whether it has Zoom's "(Direct Message):" or the like, which settles the matter in any form of file."""
    return bool(_MARKED.search(line[:MAX_HEADING]))


def public_sender(parties: str) -> str | None:
    """The sender in "Ada" or "Ada to Everyone". None for "Ada to Ben", and for whatever may mean that."""
    public = TO_EVERYONE.search(parties)
    sender = parties[: public.start()] if public and public.end() == len(parties) else parties
    # "Ada to Ben: pass it on to everyone" ends like a public heading too.
    is_addressed = ADDRESSED.search(sender) and (sender == parties or ":" in sender)
    return None if is_addressed or is_marked_private(f"{parties}:") else sender
