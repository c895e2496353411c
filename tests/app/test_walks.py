"""Seeded random walks: any control on any page, with odd files and odd costs in mid-flow."""

import os
import random
import re
from dataclasses import replace

import pytest

import metrics_core as mc
from metrics_core.samples import SAMPLES
from tests.support import DATA, ROOT

PAGES = sorted(
    {path.stem for path in (ROOT / "pages").glob("*.py")} - {"__init__", "locked", "stakeholder"}
)
FILES = [
    *(path.read_bytes() for path in sorted((DATA / "awkward").glob("*.csv"))),
    (DATA / "ten_cases.csv").read_bytes(),
    b"actual,score\n1,0.9\n0,0.1\n",
    b"actual,score\n0,0.3\n",
    b"actual,score\n" + b"1,0.5\n0,0.5\n0,0.5\n" * 15,
    b"actual,score\n" + b"1,0\n0,0\n1,1\n0,1\n" * 12,
    b"actual,predicted\n" + b"4.5,4.5\n" * 30,
    b"bad,score,other,amount,day\n"
    + "".join(
        f"{int(n % 4 == 0)},{700 - n % 11 * 9 - 60 * (n % 4 == 0)},{n % 9 / 10},"
        f"{n * 7 - 20},2025-{n % 12 + 1:02}-20\n"
        for n in range(90)
    ).encode(),
    b"",
    b"just some words",
]
VALUES = [0, 1, 1, 3.5, -2, 1e-9, 1e14]
TYPED = ["", "0", "0.3", "-1", "2", "1e300", "NaN", "Finance", "<b>$x$"]
KINDS = (
    "button",
    "selectbox",
    "multiselect",
    "radio",
    "checkbox",
    "toggle",
    "text_input",
    "number_input",
    "select_slider",
)


def upload(page, rng):
    page.go("data").test.file_uploader[-1].set_value(
        (f"{rng.random():.4f}.csv", rng.choice(FILES), "text/csv")
    )


def open_sample(page, rng):
    page.go("data").widget("button", rng.choice(list(SAMPLES.values())).title).click()


def set_costs(page, rng):
    """What the live panel would send."""
    if "work" in page.test.session_state and (work := page.work).predictions.task == "binary":
        shares = [0, 0, 1, -0.5] if work.predictions.amount is not None else [0]
        outcomes = rng.sample(["fp", "fn", "tp", "tn", "flagged"], rng.randint(1, 3))
        scenario = replace(
            work.scenario,
            costs=[mc.Cost(on, rng.choice(VALUES), rng.choice(shares)) for on in outcomes],
            capacity=rng.choice([None, None, 0, 3, 1e9]),
            min_recall=rng.choice([None, None, None, 1]),
            min_precision=rng.choice([None, None, None, 0.99]),
        )
        page.test.session_state["work"] = replace(
            work, report=mc.evaluate(work.predictions, scenario)
        )


def unfold(page):
    for expander in page.test.expander:
        if expander.key:
            page.test.session_state[expander.key] = True


def use_a_control(page, rng):
    controls = [(kind, w) for kind in KINDS for w in getattr(page.test, kind) if not w.disabled]
    for kind, widget in rng.sample(controls, min(1, len(controls))):
        if kind == "button":
            widget.click()
        elif kind in ("checkbox", "toggle"):
            widget.set_value(not widget.value)
        elif kind == "text_input":
            widget.set_value(rng.choice(TYPED))
        elif kind == "number_input":
            widget.set_value(type(widget.step)(rng.choice([v for v in VALUES if v >= 0])))
        elif widget.options:
            choice = rng.choice(widget.options)
            widget.set_value([choice] if kind == "multiselect" else choice)
    unfold(page)


def visit(page, rng):
    unfold(page.go(rng.choice(PAGES)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("WALKS", 6))))
def test_never_a_traceback_and_never_a_number_from_another_file(app, seed):
    rng, page = random.Random(seed), app()
    steps = [upload, open_sample, set_costs, visit, use_a_control]
    for step in [upload, set_costs, *rng.choices(steps, [2, 0.4, 3, 9, 8], k=45)]:
        step(page, rng)
        assert "This page cannot be shown" not in page.run().text
        if "What did I load" not in page.text:  # whose preview shows such words from the file
            assert not re.findall(r".{0,40}(?:\bnan\b|\binf\b|\{\w*\}).{0,20}", page.text)
        if "work" in page.test.session_state and (work := page.work).table and step is not visit:
            afresh = mc.evaluate(mc.load(work.table, **work.options), work.scenario)
            shown, right = work.report.to_dict(), afresh.to_dict()
            del shown["data"]["notes"], right["data"]["notes"]  # a column named needs no note
            assert shown == right
