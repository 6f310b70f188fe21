"""The statement that a learner agrees to. It is built from the settings, so that it stays true."""

import hashlib

from pydantic import BaseModel

from classtide.core.prediction import Model
from classtide.core.words import counted
from classtide.server.config import MIN_ANONYMOUS
from classtide.server.store.rooms import Room


class Statement(BaseModel):
    version: str
    sections: dict[str, str]


def statement(room: Room, model: Model) -> Statement:
    measured = (
        "Your camera sends a small picture to this server twice a second. It works out whether you face the "
        "screen, look away, look down or seem drowsy, and then discards the picture. Nobody is recognised."
    )
    if model.labels:
        measured += f" A trained model also infers one of these labels for you: {', '.join(model.labels)}."
    if room.kind == "lesson":
        measured += " Each result is tied to your position in the video."
    sections = {
        "What is measured": measured,
        "Who sees it": (
            "No person sees the pictures. Your teacher, and any course platform that they connect, sees "
            f"class totals. Anonymous learners are in those only while there are at least {MIN_ANONYMOUS} "
            "of them. If you give a name, they see your own results too."
        ),
        "How long it is kept": (
            f"Your own results are deleted {counted(room.retention_days, 'day')} after you join, or "
            "sooner if you delete them here. Class totals stay until your teacher deletes them."
        ),
    }
    if room.record_store:
        sections["Where else it goes"] = (
            f"When this room closes, class totals go to the learning record store at {room.record_store}. If "
            "you give a name, and have not left by then, a summary of your own goes too, under a random "
            "pseudonym and never as a score. What has been sent cannot be deleted from here."
        )
    sections["It is your choice"] = "You can say no, pause or leave at any time, and still take part."
    return Statement(version=hashlib.sha256(repr(sections).encode()).hexdigest()[:16], sections=sections)
