"""Seeded random walks: any control on any page, with odd files and odd costs in mid-flow."""

import os
import random
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.ingest import open_table
from metrics_core.samples import SAMPLES
from pages.ui.session.state import Work
from tests.rich import every_rule, rich_problem, row_costs
from tests.support import DATA, ROOT

PAGES = sorted(
    {path.stem for path in (ROOT / "pages").glob("*.py")}
    - {"__init__", "locked", "sign_in", "stakeholder"}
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
            assumptions=(),
            budget=None,
        )
        page.test.session_state["work"] = replace(
            work, report=mc.evaluate(work.predictions, scenario)
        )


def open_rich_job(page, rng):
    """A file whose rows are known apart from the reader, with any of the richer costs and rules."""
    rows, scenario = rich_problem(
        np.random.default_rng(rng.getrandbits(32)), two=rng.random() < 0.5
    )
    sizes = {"amount": rows.amount, "weight": rows.weight, "count": rows.count}
    sizes = {name: column for name, column in sizes.items() if column is not None}
    frame = pd.DataFrame({"y": rows.actual * 1, "s": rows.model.values, **sizes, **rows.kept})
    frame["was"] = [rng.choice(["approve", "review"]) for _ in frame.index]
    options = {"actual": "y", "score": "s", "positive": "1", "keep": ["fee"]}
    options |= {name: name for name in sizes}
    if rng.random() < 0.3 and frame["was"].nunique() == 2:
        options |= {"today_column": "was", "today_flagged": "review"}
    table = open_table(frame.to_csv(index=False).encode(), name="rich.csv")
    scenario = replace(scenario, rule=rng.choice(["threshold", "per_case"]))
    report = mc.evaluate(mc.load(table, **options), scenario)
    page.test.session_state["work"] = Work(report, table, options)
    page.known = table, options, rows, frame


def check_by_brute_force(page):
    """Whether the file and its reading are still the known ones, so that there was a check."""
    table, options, rows, frame = page.known
    work, scenario = page.work, page.work.scenario
    if work.table is not table or work.options != options or scenario.volume or scenario.prevalence:
        return False
    cost, choices = min(every_rule(rows, scenario), key=lambda rule: rule[0], default=(None, None))
    if (best := work.report.best) is None:
        assert cost is None
        return True
    assert best.cost == pytest.approx(float(cost))
    assert best.flagged == pytest.approx(
        np.sum((choices > 0) * (1 if rows.mass is None else rows.mass))
    )
    chosen = work.report.recommended
    numbers = {"none": 0, "review": 1, "decline": 2, False: 0, True: 1}
    given = [numbers[action] for action in chosen.policy.apply(frame)]
    paid = row_costs(rows, scenario, scenario.costs)[given, np.arange(rows.rows)].sum()
    assert chosen.cost == pytest.approx(float(paid))
    return True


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
        elif widget.options:
            choice = rng.choice(widget.options)
            widget.set_value([choice] if kind == "multiselect" else choice)
    unfold(page)


def visit(page, rng):
    unfold(page.go(rng.choice(PAGES)))


def check_words(page):
    assert "This page cannot be shown" not in page.run().text
    assert set(re.findall(r"(?<![\w-])--[a-z][a-z-]+", page.text)) <= {"--address"}
    if "The first rows of" not in page.text:  # that preview shows such words from the file
        assert not re.findall(r".{0,40}(?:\bnan\b|\binf\b|\{\w*\}).{0,20}", page.text)


SEEDS = range(int(os.environ.get("WALKS", 2)))


@pytest.mark.parametrize("seed", SEEDS)
def test_richer_rules_match_a_brute_force_wherever_one_goes(app, seed):
    rng, page, checks = random.Random(seed), app(), 0
    for step in [
        open_rich_job,
        *rng.choices([open_rich_job, visit, use_a_control], [1, 5, 3], k=30),
    ]:
        step(page, rng)
        check_words(page)
        checks += (
            step is not visit and "work" in page.test.session_state and check_by_brute_force(page)
        )
    assert checks


@pytest.mark.parametrize("seed", SEEDS)
def test_never_a_traceback_and_never_a_number_from_another_file(app, seed):
    rng, page = random.Random(seed), app()
    steps = [upload, open_sample, set_costs, visit, use_a_control]
    for step in [upload, set_costs, *rng.choices(steps, [2, 0.4, 3, 9, 8], k=45)]:
        step(page, rng)
        check_words(page)
        if "work" in page.test.session_state and (work := page.work).table and step is not visit:
            afresh = mc.evaluate(mc.load(work.table, **work.options), work.scenario)
            shown, right = work.report.to_dict(), afresh.to_dict()
            del shown["data"]["notes"], right["data"]["notes"]  # a column named needs no note
            assert shown == right
