import io
import os
import shutil
import subprocess
import zipfile
from dataclasses import replace

import numpy as np
import openpyxl
import pytest

import metrics_core as mc
from metrics_core.present.exports.workbook import workbook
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


@pytest.fixture(scope="module")
def books(fraud, tmp_path_factory):
    """By name: the workbook as exported, and after LibreOffice has calculated it with edits."""
    if not shutil.which("soffice"):
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop("WORKBOOK NOT RECALCULATED: put LibreOffice's soffice on PATH")
    base = mc.Scenario(FRAUD_COSTS)
    report, flat = mc.evaluate(fraud, base), [mc.Cost("fp", 0.1), mc.Cost("fn", 0.1)]
    goodwill = {"A7": "Goodwill", "B7": "False alarm", "C7": 15}
    gains = mc.Scenario([mc.Cost("flagged", 8), mc.Cost("tp", 0, -0.25)], min_recall=0.5)
    cases = {
        "as it is": (report, {}),
        "dearer review": (report, {"C5": 9}),
        "added line": (report, goodwill),
        "capacity": (report, {"B13": 400}),
        "recall": (report, {"B14": 0.95}),
        "precision": (report, {"B15": 0.25}),
        "conflict": (mc.evaluate(fraud, replace(base, capacity=10, min_recall=0.9)), {}),
        "scaled": (mc.evaluate(fraud, replace(base, volume=1e5, prevalence=0.005)), {}),
        "gains": (mc.evaluate(fraud, gains), {}),
        "tie": (support.report(*TIED, mc.Scenario(flat)), {}),
        "unpriced": (support.report(*TIED), {}),
        "classes": (mc.evaluate(mc.load(DATA / "ten_cases.csv"), mc.Scenario(flat)), {}),
    }
    folder, exported = tmp_path_factory.mktemp("books"), {}
    for name, (source, edits) in cases.items():
        exported[name] = workbook(source)
        book = opened(exported[name])  # saving it again drops every formula's stored value
        for cell, value in edits.items():
            book["Costs"][cell] = value
        book.save(folder / f"{name}.xlsx")
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "out"]
    subprocess.run([*command, *(f"{n}.xlsx" for n in cases)], cwd=folder, check=True, timeout=300)
    return {
        name: [opened(c, data_only=True) for c in (own, (folder / f"out/{name}.xlsx").read_bytes())]
        for name, own in exported.items()
    }


def test_the_cheapest_row_follows_costs_and_limits(books):
    expected = {
        "as it is": [2797, 12784.42],
        "dearer review": [1441, 24005.98],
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
    assert cheapest(books["as it is"][1])[0] == 0.017
    assert cheapest(books["classes"][1])[0] == "as predicted"


def test_every_stored_value_is_what_its_formula_gives(books):
    for name in ("as it is", "conflict", "scaled", "gains", "tie", "unpriced", "classes"):
        stored, calculated = ([v for v in values(book) if v is not None] for book in books[name])
        for ours, theirs in zip(stored, calculated, strict=True):
            close = theirs if isinstance(theirs, str) else pytest.approx(theirs, 1e-9, 1e-7)
            assert ours == close, name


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
    assert len(content) < 1_500_000
    found = cheapest(opened(content, data_only=True, read_only=True))
    assert found == pytest.approx([report.best.threshold, report.best.flagged, report.best.cost])
