"""Automate or refer: the reading, the figures, the words, and a decision's later life."""

import html
import io
import json
import re
import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import beta

import metrics_core as mc
from metrics_core.cli import main
from metrics_core.decision.check import check
from metrics_core.decision.later_files import read_as_recorded
from metrics_core.decision.record import Record, make_record
from metrics_core.errors import InputError, Question
from metrics_core.glossary import REFERRING, Glossary
from metrics_core.ingest import with_roles
from metrics_core.present.exports import checked
from metrics_core.present.exports.offline import offline_report
from metrics_core.present.exports.record_page import record_page
from metrics_core.present.exports.workbook import workbook
from metrics_core.present.text import as_text
from metrics_core.scenario import ClassCost
from metrics_core.store import datasets
from tests.routing import CLASSES, FORBIDDEN, SHAPES, cheapest, routed
from tests.support import REAL

COSTS = mc.Scenario([mc.Cost("referred", 1), mc.Cost("wrong", 8)])
PRICES = {(a, p): 30 if a == "urgent" else 3 for a in CLASSES for p in CLASSES if a != p}
BY_CLASS = mc.Scenario(
    [mc.Cost("referred", 2)], class_costs=[ClassCost(*pair, each) for pair, each in PRICES.items()]
)


def run(capsys, *args):
    status = main([*map(str, args)])
    return status, *capsys.readouterr()


@pytest.mark.skipif(not REAL.exists(), reason="needs the public files in ../shared/real")
def test_banking77(capsys):
    path, flags = REAL / "banking77.csv", ["--cost", "referred=1", "--cost", "wrong=8"]
    given = ["report", path, "--where", "half=1", "--task", "automate", *flags]
    data = json.loads(run(capsys, *given, "--format", "json")[1])
    found, frame = data["automation"], pd.read_csv(path)
    assert (found["automated"], found["referred"], found["wrong"]) == (1237, 303, 30)
    assert (found["automated_share"], found["accuracy"]) == pytest.approx(
        (1237 / 1540, 1207 / 1237)
    )
    assert (data["recommended"]["cost"], data["current"]["cost"]) == (543, 1304)
    first, second = (frame[frame.half == half] for half in (1, 2))
    assert first.confidence[first.confidence <= found["threshold"]].max() == 0.58329

    words = mc.Words("request")
    report = mc.evaluate(
        mc.load(path, where="half=1", task="automate"), replace(COSTS, words=words)
    )
    said = "Answer 80% of requests automatically, 97.6% of them correctly, and refer 303."
    assert said in as_text(report)
    referred = report.recommended.policy.apply(second)
    assert referred.sum() == pytest.approx(293, abs=2)
    assert ((second.actual != second.predicted) & ~referred).sum() == pytest.approx(42, abs=1)
    later = read_as_recorded(make_record(report, report.recommended), path, where="half=2")
    assert mc.evaluate(later).follow(report.recommended.policy).flagged == referred.sum()


@pytest.mark.parametrize("shape", SHAPES)
def test_each_shape_of_file_against_a_brute_force(shape):
    for seed in range(3):
        table, options, confidence, wrong = SHAPES[shape](routed(seed))
        rows = mc.load(table, **options)
        report = mc.evaluate(rows, COSTS)
        referred, cost = cheapest(confidence, 1, 8 * wrong)
        assert (report.recommended.cost, report.current.cost) == (cost, 8 * wrong.sum())
        found = report.automation
        assert (found.referred, found.wrong) == (referred.sum(), wrong[~referred].sum())
        assert found.accuracy == pytest.approx(1 - wrong[~referred].mean())
    again = mc.load(table, **rows.options)
    assert again.reading == rows.reading and (again.actual == rows.actual).all()


def test_class_costs_price_each_wrong_answer_and_are_never_read_by_the_rule():
    frame = routed(4)
    prices = np.array([PRICES.get(pair, 0) for pair in zip(frame.actual, frame.said, strict=True)])
    table, options, confidence, _ = SHAPES["probabilities"](frame)
    referred, cost = cheapest(confidence, 2, prices)
    for rule in ("threshold", "per_case"):
        report = mc.evaluate(mc.load(table, **options), replace(BY_CLASS, rule=rule))
        assert (report.recommended.cost, report.recommended.rule) == (cost, "threshold")
    through = frame.assign(price=prices)[~referred].groupby(["actual", "said"]).price.sum()
    listed = report.tables()["The mistakes that get through"]
    assert float(listed["Class cost"][0]) == through.max()
    page = record_page(make_record(report, report.recommended))
    assert "The class cost is 30 for “urgent” answered as “billing”, " in page
    most = frame[referred].actual.value_counts()
    listed = report.tables()["The classes that are referred most"]
    assert dict(zip(listed["Actual class"], map(int, listed.Referred), strict=True)) == dict(most)


@pytest.mark.parametrize("sure", [False, True])
def test_a_target_accuracy_automates_as_much_as_it_can(sure):
    table, options, confidence, wrong = SHAPES["graded"](routed(5, 2000))
    report = mc.evaluate(mc.load(table, **options), mc.Scenario(min_accuracy=0.9, sure=sure))

    def meets(kept):
        right, size = (~wrong[kept]).sum(), kept.sum()
        return (beta.ppf(0.05, right, size - right + 1) if sure else right / size) >= 0.9

    sizes = [kept.sum() for cut in np.unique(confidence) if meets(kept := confidence >= cut)]
    assert report.automation.automated == max(sizes)


def test_limits_and_the_baseline_on_the_command_line(capsys, tmp_path):
    table, _, confidence, wrong = SHAPES["graded"](routed(6))
    table.to_csv(path := tmp_path / "eval.csv", index=False)
    given = ["report", path, "--format", "json", "--cost", "referred=1", "--cost", "wrong=8"]
    data = json.loads(run(capsys, *given, "--capacity", 50, "--today-everything")[1])
    referred, cost = cheapest(confidence, 1, 8 * wrong, most=50)
    assert (data["automation"]["referred"], data["recommended"]["cost"]) == (referred.sum(), cost)
    assert (data["current"]["cost"], data["baseline"]["source"]) == (len(table), "given")


@pytest.mark.parametrize("shape", ["confidence", "probabilities", "one probability"])
def test_it_is_offered(capsys, tmp_path, shape):
    SHAPES[shape](routed(0))[0].to_csv(path := tmp_path / "cases.csv", index=False)
    told = run(capsys, "report", path)[2]
    assert told.count("--task automate") == 1 and "Did not use" not in told


def test_a_confidence_that_is_absent_empty_constant_or_has_gaps_is_named():
    table = SHAPES["confidence"](routed(0))[0]
    for changed, message in (
        (table.drop(columns="confidence"), "needs the model's confidence.*--confidence"),
        (table.assign(confidence=0.9), "'confidence' is 0.9 in every row"),
        (table.assign(confidence=None), "'confidence'"),
    ):
        with pytest.raises(InputError, match=message):
            mc.load(changed, task="automate")
    with pytest.raises(InputError, match="sureness"):
        mc.load(table, confidence="sureness")
    rows = mc.load(table.assign(confidence=table.confidence.mask(table.index < 3)), task="automate")
    assert rows.skipped == 3 and "'confidence' is missing in 3 rows" in str(rows.warnings[0])


def test_other_confidences_and_grades():
    frame = routed(0)
    right, top = frame.actual == frame.said, frame.top
    rating = mc.load(pd.DataFrame({"correct": right, "confidence": (top * 5).round()}))
    assert rating.automates and rating.model.values.max() == 5
    logs = mc.load(pd.DataFrame({"correct": right, "logprob": np.log(top)}))
    assert logs.automates and logs.positives == (~right).sum()
    unclear = pd.DataFrame({"ok": right, "confidence": top})
    with pytest.raises(Question, match=r"Does 'ok' say whether.*--correct"):
        mc.load(unclear, task="automate")
    assert (mc.load(unclear, confidence="confidence").model.values == top).all()
    partial = pd.DataFrame({"correct": np.where(frame.index < 9, 0.5, right), "confidence": top})
    with pytest.raises(Question, match=r"has '0\.5'"):
        mc.load(partial)
    assert mc.load(partial, leave_out="0.5").positives == (~right[9:]).sum()
    with pytest.raises(InputError, match="'actual' holds quantities"):
        mc.load(pd.DataFrame({"actual": top * 7.7, "confidence": top}), task="automate")


def test_a_pooled_report_lists_no_single_mistake():
    table, options, *_ = SHAPES["confidence"](routed(0))
    report = mc.evaluate(mc.load(table, **options), COSTS)
    assert int(report.tables()["The mistakes that get through"]["Let through"][0]) < 5
    assert "Answered as" in offline_report(report, exact=True)
    assert "Answered as" not in offline_report(report)


def test_grades_in_unknown_words_are_asked_about():
    table, _, _, wrong = SHAPES["graded"](routed(0))
    table = table.assign(correct=np.where(wrong, "B", "A"))
    with pytest.raises(Question, match="means that the answer was wrong"):
        mc.load(table, correct="correct")
    assert mc.load(table, correct="correct", wrong_is="B").positives == wrong.sum()
    with pytest.raises(InputError, match="--task automate"):
        mc.evaluate(mc.load(table, actual="correct", positive="A"), mc.Scenario(min_accuracy=0.9))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_record_is_checked_and_decided_again(shape, tmp_path):
    scenario = BY_CLASS if shape in ("confidence", "probabilities") else COSTS
    table, options, *_ = SHAPES[shape](routed(1, 1500))
    table.to_csv(own := tmp_path / "own.csv", index=False)
    report = mc.evaluate(mc.load(own, **options), scenario)
    record = Record.from_json(make_record(report, report.recommended).to_json())
    assert check(record, read_as_recorded(record, own)).to_dict()["reproduces"]

    later, _, confidence, wrong = SHAPES[shape](routed(2, 1500))
    referred = confidence <= record.policy.threshold
    result = check(record, read_as_recorded(record, later))
    assert (result.point.flagged, result.point.fn) == (referred.sum(), wrong[~referred].sum())
    assert "saving_fell" not in result.not_checked
    assert result.verdict != "fails" and not FORBIDDEN.search(checked.as_text(result))
    unknown = later.drop(columns=["actual", "predicted", "correct"], errors="ignore")
    assert check(record, read_as_recorded(record, unknown)).point.flagged == referred.sum()

    worse = check(record, read_as_recorded(record, SHAPES[shape](routed(3, 1500, slip=0.3))[0]))
    assert worse.verdict == "fails" and not FORBIDDEN.search(checked.as_text(worse))

    again = mc.evaluate(mc.load(later, after=record))
    assert (again.baseline.source, again.current.flagged) == ("decision", referred.sum())
    assert mc.evaluate(mc.load(later, after=record, new_model=True)).best.cost == again.best.cost


def test_a_later_file_may_have_new_classes_and_a_renamed_confidence():
    table, options, confidence, wrong = SHAPES["confidence"](routed(1))
    report = mc.evaluate(mc.load(table, **options), COSTS)
    later = table.replace({"urgent": "legal"}).rename(columns={"confidence": "sure"})
    rows = read_as_recorded(make_record(report, report.recommended), later, confidence="sure")
    assert (rows.actual == wrong).all() and (rows.model.values == confidence).all()


def test_saved_rows_can_be_automated_and_read_again():
    table, options, confidence, wrong = SHAPES["probabilities"](routed(1))
    several = mc.load(table.assign(desk=np.arange(len(table)) % 3), keep="desk")
    rows = with_roles(several, task="automate")
    rows = datasets.decode(datasets.encode(rows), json.loads(json.dumps(datasets.describe(rows))))
    rows = with_roles(rows, segment=["desk"])
    assert (rows.actual == wrong).all() and (rows.model.values == confidence).all()
    assert rows.reading.answer == mc.load(table, **options).reading.answer


def _shown(page):
    page = re.sub(r"<(script|style)\b.*?</\1>", "", page, flags=re.DOTALL)
    labels = " ".join(re.findall(r'aria-label="([^"]*)"', page))
    return html.unescape(f"{re.sub('<[^>]*>', ' ', page)} {labels}")


@pytest.mark.parametrize(
    "changes",
    [{}, {"costs": (), "min_accuracy": 0.9}, {"min_recall": 0.7, "max_share": 0.6, "volume": 900}],
)
def test_nothing_speaks_of_flags(changes):
    table, options, *_ = SHAPES["confidence"](routed(7, 900))
    days = pd.date_range("2030-01-01", periods=len(table), freq="6h")
    rows = mc.load(table.assign(date=days, desk=table.index % 3), segment="desk", **options)
    other = (
        [] if changes else [mc.Scenario([mc.Cost("referred", 3), mc.Cost("wrong", 8)], name="B")]
    )
    report = mc.evaluate(rows, replace(COSTS, **changes), other)
    with zipfile.ZipFile(io.BytesIO(workbook(report))) as book:
        cells = [
            book.read(n).decode()
            for n in book.namelist()
            if re.search("shared|sheet\\d.xml$|chart1", n)
        ]
    texts = [
        as_text(report),
        _shown(offline_report(report)),
        _shown(record_page(make_record(report, report.recommended))),
        *map(_shown, cells),
        *(figure.to_json() for figure in report.figures().values()),
        *(found["message"] for found in report.to_dict()["findings"]),
    ]
    assert [
        text[max(0, m.start() - 40) : m.end() + 40]
        for text in texts
        for m in FORBIDDEN.finditer(text)
    ] == []


def test_peoples_own_words_are_not_reworded():
    table, options, *_ = SHAPES["confidence"](routed(7))
    rows = mc.load(table.replace({"urgent": "flagged card"}), **options)
    lines = [mc.Cost("referred", 1, name="Staff who catch it"), mc.Cost("wrong", 8)]
    report = mc.evaluate(rows, mc.Scenario(lines))
    assert re.search("^flagged card  ", as_text(report), re.MULTILINE)
    assert "Staff who catch it  " in as_text(report)
    record = make_record(report, report.recommended).model_copy(update={"reason": "We flag less"})
    assert "We flag less" in record_page(record)


def test_a_noun_in_any_form_and_a_files_title_are_not_reworded():
    table, options, *_ = SHAPES["confidence"](routed(7))
    rows = mc.load(table.assign(queue="missed chat"), where="queue=missed chat", **options)
    report = mc.evaluate(rows, replace(COSTS, words=mc.Words("missed call")))
    for shown in (as_text(report), record_page(make_record(report, report.recommended))):
        assert "of missed calls automatically" in shown and "queue=missed chat" in shown
        assert not re.search(r"let\s+through\s+(call|chat)", shown, re.IGNORECASE)


def test_a_text_can_pass_through_the_glossary_twice():
    replacements = list(REFERRING.values())
    assert Glossary(REFERRING)(replacements) == replacements
