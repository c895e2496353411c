"""A proposal pasted from an email is what its sentences say, or is refused."""

import textwrap
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.present.exports.reply import read_pasted
from metrics_core.scenario import Proposal
from tests.support import DATA

PROJECT = mc.Scenario(
    [mc.Cost("flagged", 3.5, name="Reviewer's time"), mc.Cost("fn", 25, 1, "Chargeback")],
    words=mc.Words("payment", "fraud", "good customer", "review", "£"),
)
MESSAGE = """My numbers for Threshold Desk
Name: Customer care
Cost 1 of 3, Reviewer's time: Each review costs £1,209.50.
Cost 2 of 3, Chargeback: A missed fraud costs its amount plus £25.
Cost 3 of 3: A caught fraud costs 2.5% of its amount and gains £8.
Reason: Queues are >5 days {at peak}. Cost 4 of 4: nobody knows.
End of my numbers"""


def quoted(text, mark="> "):
    return textwrap.indent(text, mark)


def wrapped(text, width):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())


def figures(scenario):
    return [(line.on, line.each, line.per_amount) for line in scenario.costs]


@pytest.mark.parametrize(
    "arrived",
    [
        MESSAGE,
        f"Hi {{team}},\n\n{MESSAGE}\n\nThanks\n-- \nCare desk, cost centre 12",
        f"Here you go: “{MESSAGE.replace(chr(39), '’')}” Bye",
        f"On Monday, Care wrote:\n{quoted(MESSAGE)}",
        quoted(MESSAGE).removeprefix("> "),
        *(quoted(wrapped(MESSAGE, width), ">> ") for width in (1, 20, 37)),
        wrapped(quoted(MESSAGE, "> > "), 30),
        wrapped(MESSAGE, 19).replace("\n", " \r\n\r\n"),
        MESSAGE.replace(" ", "\xa0").replace("£", "\u200b£"),
        MESSAGE.replace("\n", " "),
        f"{MESSAGE}\n\nEarlier:\n{quoted(MESSAGE)}",
    ],
)
def test_it_is_read_as_it_arrives(arrived):
    (read,) = read_pasted(arrived, PROJECT)
    assert figures(read) == [("flagged", 1209.5, 0), ("fn", 25, 1), ("tp", -8, 0.025)]
    assert read.name == "Customer care"
    assert read.reason == "Queues are >5 days {at peak}. Cost 4 of 4: nobody knows."
    changes = Proposal.of(read, PROJECT).changes
    assert [line.name for line in changes] == ["Reviewer's time", ""]


@pytest.mark.parametrize(("typed", "each"), [("£12", 12), ("12.5", 12.5), ("nothing", 0)])
def test_a_figure_changed_by_hand_is_the_one_imported(typed, each):
    (read,) = read_pasted(MESSAGE.replace("£1,209.50", typed), PROJECT)
    assert read.costs[0].each == each


@pytest.mark.parametrize(
    "typed",
    [
        *("£3,5", "£1.200", "£1,20", "£9 5", "£9. 12", "£9k", "-£9", "€9", "nine", "", "9%"),
        *("£9 or £12", "£9 plus £3", "£9. Make that £12", "its amount plus its amount"),
    ],
)
def test_a_doubtful_figure_is_refused(typed):
    with pytest.raises(mc.InputError, match="Cost 1 cannot be read"):
        read_pasted(MESSAGE.replace("£1,209.50", typed), PROJECT)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("My numbers for Threshold Desk", "", "start of the message is missing"),
        (MESSAGE, "See attached", "start of the message is missing"),
        ("End of my numbers", "", "end of the message is missing"),
        ("Name:", "", "“Name:” must come"),
        (MESSAGE.splitlines()[3], "", "missing or repeated"),
        (MESSAGE.splitlines()[4], "", "missing or repeated"),
        ("A missed fraud", "A missed good customer", "Cost 2 cannot be read"),
        (MESSAGE, f"{MESSAGE}\n{quoted(MESSAGE.replace('£25', '£30'))}", "two different sets"),
    ],
)
def test_a_damaged_message_is_refused(old, new, cause):
    with pytest.raises(mc.InputError, match=cause):
        read_pasted(MESSAGE.replace(old, new), PROJECT)


def test_a_thread_gives_each_persons_numbers():
    other = MESSAGE.replace("Customer care", "Finance").replace("£25", "£30")
    read = read_pasted(f"{other}\n{quoted(MESSAGE)}", PROJECT)
    assert [(s.name, s.costs[1].each) for s in read] == [("Finance", 30), ("Customer care", 25)]


def test_a_figure_that_was_only_shortened_is_not_a_change():
    project = replace(PROJECT, costs=[mc.Cost("fn", 0, 1 / 3)])
    sentence = "Cost 1 of 1: A missed fraud costs 33.3333333333% of its amount."
    (read,) = read_pasted(
        f"My numbers for Threshold Desk Name: A {sentence} End of my numbers", project
    )
    assert Proposal.of(read, project).changes == ()


def test_json_is_still_read():
    (read,) = read_pasted(f"Hello,\n{(DATA / 'operations.json').read_text()}\nThanks", PROJECT)
    assert figures(read) == [("flagged", 9, 0), ("fn", 25, 1)]
