"""Tells a speaker's label, as in "Ada: Hello", from words that merely end in a colon."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_NAME = 80
_LABEL = re.compile(rf"(?:>> ?|- )?([^:：]{{1,{MAX_NAME}}}?) ?(?::(?: |$)|：)")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # pronouns, or an affiliation
_PARTICLES = "al bin da de del della den der di dos du el ibn la le of ten ter van von y".split()  # noqa: SIM905
_HEADING = re.compile(
    r"(note|question|answer|example|step|remember|definition|theorem|lemma|proof|exercise|problem|hint|tip"
    r"|warning|first|second|third|next|finally|so|now|okay|ok|today|summary|part|chapter|slide|rule|homework"
    r"|again|look|listen|important|reminder|recall|solution|result|case|option|date|title|duration)"
    r"( [0-9.]{1,4}| \w)?",
    re.IGNORECASE,
)
_SENTENCE = re.compile(
    r"\b(the|a|is|are|was|this|that|here|for|in|and|my|our|your|we|you|i|it|one)\b", re.IGNORECASE
)


def may_be_name(text: str) -> bool:
    words = _ASIDE.sub("", text[: MAX_NAME + 1]).split()
    return (
        len(text) <= MAX_NAME
        and 0 < len(words) <= 8
        and not re.search(r"[?!]|,$|[a-z]{5}\.$", text)
        and not _HEADING.fullmatch(text)
    )


def looks_like_name(text: str) -> bool:
    """Whether it is capitalised as a name is, and a sentence is not."""
    if not may_be_name(text):
        return False
    words = _ASIDE.sub("", text).split()
    return not any(word.islower() and word not in _PARTICLES for word in words)


def split_labels(texts: Sequence[str]) -> list[tuple[str | None, str]]:
    """Each text's speaker and words. One colon says little, so the whole file decides what is a label."""
    matches = [_LABEL.match(text) for text in texts]
    counts = Counter(match[1] for match in matches if match and may_be_name(match[1]))
    is_labelled = 2 * counts.total() > len(texts)
    has_speakers = any(count > 1 and looks_like_name(label) for label, count in counts.items())

    def is_speaker(label: str) -> bool:
        if looks_like_name(label):
            return is_labelled or has_speakers or (label.isupper() and len(label) > 3)
        if _SENTENCE.search(_ASIDE.sub("", label)):
            return False
        # People do type their names in small letters, but a sentence starts with a capital.
        is_always = counts.total() == len(texts) and has_speakers
        return is_labelled and (counts[label] > 1 or is_always or (label.islower() and label.count(" ") < 3))

    speakers = set(filter(is_speaker, counts))
    return [
        (match[1], text[match.end() :].strip()) if match and match[1] in speakers else (None, text)
        for text, match in zip(texts, matches, strict=True)
    ]
