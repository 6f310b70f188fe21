import pytest
from hypothesis import given
from hypothesis import strategies as st

from classtide.context.participation import measure
from classtide.context.roles import Roles
from classtide.core.discourse import Caption, Precision
from classtide.core.participation import Burst, Question, Stretch


def talk(start_s, end_s, speaker="Ada Ray", text="The sea rises."):
    return [Caption(at_s, at_s + 9, text, speaker) for at_s in range(start_s, end_s, 10)]


def message(time_s, speaker="Ben", text="Ebb"):
    return Caption(time_s, time_s + 1, text, speaker, in_chat=True)


def measured(lines, teachers=(), precision=Precision.CUE):
    lines = sorted(lines, key=lambda line: line.start_s)
    return measure(lines, Roles.among(lines, teachers), precision, any(line.in_chat for line in lines))


def test_a_lesson():
    taken = measured(
        [
            *talk(0, 600),
            Caption(600, 602, "Why does it rise?", "Ada Ray"),
            Caption(606, 616, "The Moon? I think so.", "Lee, Ben"),
            Caption(620, 622, "It is the Moon, right?", "Ada Ray"),
            *talk(630, 800),
            Caption(800, 802, "Any questions?", "Ada Ray"),
            *talk(803, 823),
            *talk(1500, 1560),
            *(message(900 + 5 * n, name) for n, name in enumerate(["Ben Lee (he/him)", "Cy", "Di"] * 2)),
            message(1550, "Ada Ray", "example.edu/?week=3"),
        ]
    )
    assert taken.teacher_share == pytest.approx(771 / 781)
    assert taken.monologues == [Stretch(0, 602), Stretch(620, 822)]
    assert taken.questions == [Question(600, 4, True), Question(800, 1, False)]
    assert (taken.learners_spoke, taken.learners_wrote, taken.learners_active) == (1, 3, 3)
    assert (taken.learner_questions, taken.bursts) == (1, [Burst(900, 926, 6)])


def test_no_figure_is_given_that_the_file_cannot_support():
    asking = talk(0, 300, text="Why?")
    assert measured(talk(0, 300, None)) is None
    assert measured(talk(0, 300, text="no punctuation")).questions is None
    touching = [Caption(line.start_s, line.start_s + 10, line.text, line.speaker) for line in asking]
    for taken in (measured(touching), measured(asking, precision=Precision.START)):
        assert {question.wait_s for question in taken.questions} == {None}
    assert measured(asking, precision=Precision.BLOCK).monologues is None
    chat = measured([message(5), message(9, "Cy")])
    assert (chat.teacher_basis, chat.teacher_share, chat.learners_spoke, chat.learners_wrote) == (
        None,
        None,
        None,
        2,
    )


def test_a_teacher_known_only_from_the_chat_is_not_said_to_be_silent():
    assert measured([*talk(0, 300), message(5, "Prof R")], ["Prof R"]).teacher_share is None


def test_a_steady_chat_has_no_burst():
    assert measured([message(time_s) for time_s in range(0, 1800, 6)]).bursts == []


@pytest.mark.parametrize(
    ("ben_s", "teachers", "roles", "unmatched"),
    [
        (100, [], ["Teacher", "A learner"], 0),
        (280, [], ["A participant", "A participant"], 0),
        (100, ["ben"], ["A learner", "Teacher"], 0),
        (100, ["RAY, ADA", "Ben Ray"], ["Teacher", "Teacher"], 0),
        (100, ["Ray"], ["A participant", "A participant"], 1),
    ],
)
def test_who_teaches(ben_s, teachers, roles, unmatched):
    found = Roles.among(talk(0, 300) + talk(300, 300 + ben_s, "Ben Ray"), teachers)
    assert ([found.of("Ada Ray"), found.of("Ben Ray")], found.unmatched) == (roles, unmatched)


@given(st.lists(st.tuples(st.sampled_from(["Ada Ray", "Ada Ray", "Ben"]), st.integers(1, 20)), max_size=8))
def test_a_monologue_holds_no_learners_turn(turns):
    lines = talk(0, 10)
    for speaker, cues in turns:
        lines += talk(10 * len(lines), 10 * (len(lines) + cues), speaker)
    taken = measured(lines, ["Ada"])
    bens = [line.start_s for line in lines if line.speaker == "Ben"]
    assert taken.teacher_share == pytest.approx(1 - len(bens) / len(lines))
    assert not any(one.start_s <= at_s < one.end_s for one in taken.monologues for at_s in bens)
