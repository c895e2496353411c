import io
import os
import shutil
import subprocess
import zipfile
from dataclasses import replace
from functools import cache, partial

import numpy as np
import openpyxl
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.present.exports.workbook import workbook
from metrics_core.scenario import Assumption
from tests import support
from tests.support import DATA, FRAUD_COSTS

TIED = [1, 0, 1, 0, 0, 1, 0], [7, 6, 5, 4, 3, 2, 1]


def opened(content, **options):
    return openpyxl.load_workbook(io.BytesIO(content), **options)


def cheapest(book):
    """Threshold, flagged and cost."""
    return [book["Summary"][f"C{row}"].value for row in (6, 7, 12)]


def values(book):
    return [cell.value for sheet in book for row in sheet.iter_rows() for cell in row]


def cell_of(sheet, label, column="B"):
    return next(f"{column}{c.row}" for c in sheet["A"] if str(c.value).startswith(label))


def summary(book, label, column="C"):
    return book["Summary"][cell_of(book["Summary"], label, column)].value


_RNG = np.random.default_rng(3)
_CHANCE = np.round(_RNG.beta(1, 5, 900), 3)
ROWS = pd.DataFrame(
    {
        "actual": (_RNG.random(900) < _CHANCE).astype(int),
        "score": _CHANCE,
        "amount": np.round(_RNG.lognormal(3, 1, 900), 2),
        ">=fee*": _RNG.integers(5, 200, 900),  # a name that SUMIF would take for a pattern
        "decided": np.where(_CHANCE + _RNG.normal(0, 0.1, 900) > 0.3, "call", "leave"),
    }
)
OFFER = mc.Scenario(
    [
        mc.Cost("flagged", 1, name="Call", spend=True),
        mc.Cost("tp", 1, name="Taken", times=["Offer", "Accepts"], spend=True),
        mc.Cost("fp", 2, 0.05, name="Wasted", column="amount", unless=["Accepts"], spend=True),
        mc.Cost("tp", 0, -1, name="Kept", column=">=fee*", times=["Accepts"]),
    ],
    assumptions=[Assumption("Offer", 20), Assumption("Accepts", 0.3)],
    budget=900,
    today="nothing",
)
TWO = mc.Scenario(
    [
        mc.Cost("flagged", 3, name="Review"),
        mc.Cost("tp", 0, 1, name="Passed", unless=["Right"]),
        mc.Cost("fp", 0, 0.4, name="Lost sale", action="decline"),
        mc.Cost("fn", 5, 1, name="Fraud"),
    ],
    assumptions=[Assumption("Right", 0.8)],
    actions=["review", "decline"],
    capacity=150,
)
SCREENING = mc.Scenario(actions=["test", "treat"], min_recall=0.9, min_specificity=0.9, sure=True)
# Each: the edits to the retention workbook, and the same change to its scenario.
EDITS = {
    "assumption": ({("Accepts",): 0.6}, OFFER.with_figure((OFFER.assumptions[1], "value"), 0.6)),
    "budget": ({("Budget",): 400}, replace(OFFER, budget=400)),
    "share": ({("Maximum share",): 0.1}, replace(OFFER, max_share=0.1)),
    "specificity": ({("Minimum share of ordinary",): 0.95}, replace(OFFER, min_specificity=0.95)),
    "npv": (
        {("Budget",): None, ("Minimum share rightly",): 0.95},
        replace(OFFER, budget=None, min_npv=0.95),
    ),
    "not spending": (
        {("Taken", "F"): "no"},
        replace(
            OFFER, costs=[replace(c, spend=c.spend and c.name != "Taken") for c in OFFER.costs]
        ),
    ),
    "another column": (
        {("Kept", "E"): "amount"},
        replace(OFFER, costs=[*OFFER.costs[:3], replace(OFFER.costs[3], column="amount")]),
    ),
}


def richer(scenario, **options):
    return mc.evaluate(mc.load(ROWS, amount="amount", keep=[">=fee*"], **options), scenario)


@cache
def _richer_cases():
    offer, two = richer(OFFER), richer(TWO)
    per_case = richer(replace(OFFER, rule="per_case"))
    decided = richer(replace(OFFER, today=""), today_column="decided", today_flagged="call")
    return {
        "offer": (offer, {}),
        "two": (two, {}),
        "per case": (per_case, {}),
        "two per case": (richer(replace(TWO, rule="per_case")), {}),
        "decided": (decided, {}),
        "screening": (richer(SCREENING), {}),
        "sure": (richer(replace(OFFER, budget=None, min_precision=0.4, sure=True)), {}),
        **{name: (offer, edits) for name, (edits, _) in EDITS.items()},
        "two, edited": (two, {("Right",): 0.4}),
        "per case, edited": (per_case, {("Budget",): 10}),
    }


RICHER = ("offer", "two", "per case", "two per case", "decided", "screening", "sure")


@pytest.fixture(scope="module")
def books(fraud, tmp_path_factory):
    """By name: the workbook as exported, and after LibreOffice has calculated it with edits."""
    if not shutil.which("soffice"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("WORKBOOK NOT RECALCULATED: put LibreOffice's soffice on PATH")
    base = mc.Scenario(FRAUD_COSTS)
    report, flat = mc.evaluate(fraud, base), [mc.Cost("fp", 0.1), mc.Cost("fn", 0.1)]
    unsure = mc.evaluate(fraud, replace(base, sure=False))
    following = [*base.costs, *[mc.Cost("flagged", same_as=base.costs[0].id)] * 2]
    goodwill = {"A7": "Goodwill", "B7": "False alarm", "C7": 15}
    gains = mc.Scenario([mc.Cost("flagged", 8), mc.Cost("tp", 0, -0.25)], min_recall=0.5)
    cases = {
        "as it is": (report, {}),
        "dearer review": (report, {"C5": 9}),
        "following": (mc.evaluate(fraud, replace(base, costs=following)), {"C5": 3}),
        "added line": (report, goodwill),
        "capacity": (report, {"B13": 400}),
        "recall": (unsure, {("Minimum share caught",): 0.95}),
        "precision": (unsure, {("Minimum share of flags",): 0.25}),
        "sure recall": (report, {("Minimum share caught",): 0.95}),
        "conflict": (mc.evaluate(fraud, replace(base, capacity=10, min_recall=0.9)), {}),
        "scaled": (mc.evaluate(fraud, replace(base, volume=1e5, prevalence=0.005)), {}),
        "gains": (mc.evaluate(fraud, gains), {}),
        "tie": (support.report(*TIED, mc.Scenario(flat)), {}),
        "unpriced": (support.report(*TIED), {}),
        **_richer_cases(),
        "classes": (mc.evaluate(mc.load(DATA / "ten_cases.csv"), mc.Scenario(flat)), {}),
    }
    folder, written = tmp_path_factory.mktemp("books"), cache(partial(workbook, exact=True))
    for name, (source, edits) in cases.items():
        book = opened(written(source))  # saving it again drops every formula's stored value
        for cell, value in edits.items():
            cell = cell if isinstance(cell, str) else cell_of(book["Costs"], *cell)
            book["Costs"][cell] = value
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *(f"{n}.xlsx" for n in cases)], cwd=folder, check=True, timeout=300)
    stored = cache(lambda content: opened(content, data_only=True))
    return {
        name: [stored(written(source)), stored((folder / f"out/{name}.xlsx").read_bytes())]
        for name, (source, _) in cases.items()
    }


def test_the_cheapest_row_follows_costs_and_limits(books):
    expected = {
        "as it is": [2797, 12784.42],
        "dearer review": [1441, 24005.98],
        "following": [1441, 24005.98],  # three lines at 3 make a review cost 9
        "added line": [812, 30785.08],
        "capacity": [399, 33593.59],
        "recall": [4202, 16111.99],
        "precision": [753, 23369.65],
        "scaled": [6455.64, 42164.17],
        "tie": [1, 0.2],
        "conflict": ["–", "–"],
        "unpriced": ["–", "–"],
    }
    for name, figures in expected.items():
        assert cheapest(books[name][1])[1:] == pytest.approx(figures, abs=0.006), name
    assert cheapest(books["sure recall"][1])[1] == 6150
    assert cheapest(books["as it is"][1])[0] == 0.017
    assert cheapest(books["classes"][1])[0] == "as predicted"


def test_every_stored_value_is_what_its_formula_gives(books):
    for name in ("as it is", "conflict", "scaled", "gains", "tie", "unpriced", "classes", *RICHER):
        stored, calculated = ([v for v in values(book) if v is not None] for book in books[name])
        for ours, theirs in zip(stored, calculated, strict=True):
            close = theirs if isinstance(theirs, str) else pytest.approx(theirs, 1e-9, 1e-7)
            assert ours == close, name


@pytest.mark.parametrize("name", RICHER)
def test_richer_workbooks_start_at_the_reports_answer(books, name):
    report, book = _richer_cases()[name][0], books[name][1]
    for column, point in (("B", report.current), ("C", report.recommended)):
        assert summary(book, "Flagged", column) == point.flagged
        if point.actions:
            caught = summary(book, f"Caught ({point.actions[1].name})", column)
            assert caught == point.actions[1].positives
        if report.prices:
            label, sign = ("Profit", -1) if report.recommended.cost < 0 else ("Cost", 1)
            assert summary(book, label, column) == pytest.approx(sign * point.cost)


@pytest.mark.parametrize("name", EDITS)
def test_assumptions_columns_spending_and_every_limit_are_live(books, name):
    best, book = richer(EDITS[name][1]).best, books[name][1]
    assert best.flagged != summary(books["offer"][1], "Flagged")
    found = [summary(book, label) for label in ("Flagged", "Spend", "Profit")]
    assert found == pytest.approx([best.flagged, best.spend, -best.cost])


def test_a_set_of_rules_is_stated_and_follows_the_figures(books):
    exact = richer(TWO.with_figure((TWO.assumptions[0], "value"), 0.4)).best
    book = books["two, edited"][1]
    assert "pairs of cuts" in book["Summary"]["A3"].value
    assert summary(book, "Cost") == pytest.approx(exact.cost)
    assert summary(books["per case"][1], "Rule") == "per case, as recommended"
    assert summary(books["per case, edited"][1], "Spend") <= 10


def test_gains_are_profit_and_sure_floors_say_so(books):
    assert " and earns " in books["offer"][1]["Summary"]["A2"].value
    assert "-" not in books["gains"][1]["Summary"]["A2"].value
    assert "95% confidence on new cases" in " ".join(map(str, values(books["sure"][1])))
    assert "only to compare" in values(books["decided"][1])
    assert books["screening"][1]["Summary"]["A2"].value.startswith("To meet the limits")


def test_thresholds_are_on_the_files_own_scale():
    rows = pd.DataFrame({"y": TIED[0], "prob_0": [10, 20, 30, 40, 50, 60, 70]})
    costs = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 1.5)])
    read = mc.load(rows, actual="y", score="prob_0", score_is="percent", positive="1")
    report = mc.evaluate(read, costs)
    book = opened(workbook(report, exact=True), data_only=True)
    assert cheapest(book)[:2] == [30, 3] and "at or below" in book["Summary"]["A3"].value


def test_users_text_is_never_a_formula_or_a_link():
    names = ["=1+1", "{=2+2}", "https://example.com", "<r><t>x</t></r>"]
    scenario = mc.Scenario([mc.Cost("fp", 1, name=n) for n in names], words=mc.Words(unit='"&=1'))
    content = workbook(support.report(*TIED, scenario), "=3+3")
    book = opened(content)
    cells = [book["Summary"]["A1"], *(book["Costs"][f"A{row}"] for row in range(5, 9))]
    assert [(c.value.strip(), c.data_type, c.hyperlink) for c in cells] == [
        (text, "s", None) for text in ("=3+3", *names)
    ]
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(io.BytesIO(content)).namelist()


def test_a_threshold_too_long_for_a_spreadsheet_keeps_its_digits():
    costs = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 1)])
    book = opened(workbook(support.report([1, 0], [0.1 + 0.2, 0.3], costs)), data_only=True)
    assert cheapest(book)[0] == "0.30000000000000004"


def test_a_million_balanced_rows_make_a_small_workbook():
    rng = np.random.default_rng(1)
    y = rng.random(1_000_000) < 0.5
    scenario = mc.Scenario(FRAUD_COSTS, capacity=300_000)
    report = support.report(y, rng.normal(y), scenario, amount=rng.lognormal(3, 2, len(y)))
    content = workbook(report)
    assert len(content) < 1_700_000  # a quarter of it is each rule's bounds for sure floors
    found = cheapest(opened(content, data_only=True, read_only=True))
    assert found == pytest.approx([report.best.threshold, report.best.flagged, report.best.cost])
