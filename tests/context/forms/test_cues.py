from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.texts import lines_in, vtt


def said(*texts):
    cues = [(number, number + 1, None, text) for number, text in enumerate(texts)]
    return [(speaker, text) for _, speaker, text in lines_in(vtt(*cues))]


@pytest.mark.parametrize(
    "words",
    [
        "42",
        "We run 10:30 --> 11:00, then 1:2 -> 1:4",
        "NOTE that it rises",
        "a List<B>, a Map<K, V> and {a, b}",
        "if i<n and j>0",
        "example.edu/?a=1&copy=2",
        "Note: the rule is this: wait",
        "My guess: the Moon",
        "[Music]",
        "Make the field (private)",
    ],
)
def test_what_was_said_is_kept_as_it_was(words):
    assert said("One", words, "Two") == [(None, "One"), (None, words), (None, "Two")]


def test_styling_goes_and_entities_are_read():
    styled = '<c.yellow>Tides</c> &amp; <I>moons</I><br><font color="#fff">&lt;b&gt;</font>'
    assert said(styled) == [(None, "Tides & moons <b>")]


def test_a_spoken_number_is_no_cues_number():
    srt = "1\n0:00:01,000 --> 0:00:02,5\n2\n2\n00:00:03,000 --> 00:00:04,000 X1:1 X2:9\n1066\n"
    assert lines_in(srt) == [(1, None, "2"), (3, None, "1066")]


def test_identifiers_comments_and_styles_are_no_words():
    text = "WEBVTT\n\nSTYLE\n::cue {}\n\nintro\n00:01.5 --> 00:02.0\nEbb\n\nNOTE\nby\nhand\n\nnext one\n"
    assert lines_in(text + "00:03.000 --> 00:04.000\nFlow") == [(1.5, None, "Ebb"), (3, None, "Flow")]


@pytest.mark.parametrize(
    ("texts", "speakers"),
    [
        (["<v.loud Ray, Ada>Hi</v>\n<v &#193;lvaro>Hello"], ["Ray, Ada", "Álvaro"]),
        (
            ["Dr. Ada van Dam (she/her): Hi", "ben lee: Hi", "The rule is: wait", "So"],
            ["Dr. Ada van Dam (she/her)", "ben lee", None, None],
        ),
        (["王芳：你好", "李明: 好"], ["王芳", "李明"]),
        (
            ["Ada: Hi", "and", "so", "on", "Ben: Hi", "to", "you", "Ada: Bye"],
            ["Ada", None, None, None, "Ben", None, None, "Ada"],
        ),
        (
            ["So Min: Hi", "So Min: and", "My guess: two", "Bens kleines iPad: Hi"],
            ["So Min", "So Min", None, "Bens kleines iPad"],
        ),
        (["Step 1: wait", "Step 2: look"], [None, None]),
        (["(Ada Ray)\nHi", "(Ada Ray)\nall\n(Ben)\nHello"], ["Ada Ray", "Ada Ray", "Ben"]),
    ],
)
def test_speakers(texts, speakers):
    assert [speaker for speaker, _ in said(*texts)] == speakers


def test_two_rows_of_words_are_no_name_and_words():
    text = "0:0:1.0 --> 0:0:2.0\nToday we ask\nwhy it rises\n0:0:3.0 --> 0:0:4.0\nAnd then\nwhy it falls"
    assert lines_in(text) == [(1, None, "Today we ask why it rises"), (3, None, "And then why it falls")]


ROWS = st.lists(st.sampled_from(["yes", "no", "the sea rises", "and falls"]), min_size=2, max_size=12)


@given(ROWS)
def test_each_row_is_read_once_whether_or_not_the_captions_roll(rows):
    rolling = [rows[0]]
    for before, row in pairwise(rows):
        rolling += [before, f"{before}\n{row}"]
    assert [text for _, text in said(*rows)] == [text for _, text in said(*rolling)] == rows
