"""Labels, numbers, dates, amounts and the rows left out."""

import itertools

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.ingest import open_table, read_column


def csv(separator=",", **columns):
    return pd.DataFrame(columns).to_csv(index=False, sep=separator)


@pytest.mark.parametrize(
    ("common", "rare", "positive"),
    [
        ("1", "0", "1"),
        ("2", "1", "2"),
        ("yes", "no", "yes"),
        ("Fraud", "Not Fraud", "Fraud"),
        ("renewed", "not renewed", "renewed"),
        ("spam", "ham", "spam"),
        ("VRAI", "FAUX", "VRAI"),
        ("cat", "dog", "dog"),
        ("M", "F", "F"),
        ("EU", "NA", "NA"),
    ],
)
def test_the_positive_class_never_depends_on_row_order(read, common, rare, positive):
    for labels in set(itertools.permutations([common, common, rare])):
        assert read(csv(actual=labels, score=[0.1, 0.2, 0.3])).positive == positive


def test_the_class_that_the_score_is_named_for_comes_first(read):
    assert read(csv(actual=["good", "bad", "good"], prob_good=[0.9, 0.2, 0.7])).positive == "good"


def test_the_rarer_class_is_counted_in_cases(read):
    content = csv(actual=["cat", "cat", "dog"], score=[0.1, 0.2, 0.3], n=[1, 1, 50])
    assert (read(content, count="").positive, read(content, count="n").positive) == ("dog", "cat")


@pytest.mark.parametrize("positive", [1, True, 1.0, "1.0", "yes"])
def test_the_positive_class_is_found_however_it_is_given(read, positive):
    content = csv(actual=["TRUE", "FALSE"], score=[0.9, 0.1])
    assert read(content, positive=positive).positive == "TRUE"


def test_an_unknown_positive_class_lists_the_real_ones(asked):
    assert asked(csv(actual=["a", "b"], score=[0.9, 0.1]), positive="c").choices == ("a", "b")


def test_a_file_with_no_positives(read):
    predictions = read(csv(actual=[0, 0, 0], score=[0.9, 0.1, 0.2]))
    assert (predictions.positive, predictions.positives) == ("1", 0)


@pytest.mark.parametrize("odd", ["unknown", "draw", "2", "0.5", "-1"])
def test_an_odd_third_label_is_put_to_the_user(read, asked, odd):
    content = csv(actual=[1, 0, 0, odd, 1, 0], score=[0.9, 0.2, 0.1, 0.5, 0.4, 0.3])
    question = asked(content)
    assert (question.option, question.choices[0]) == ("leave_out", odd)
    predictions = read(content, leave_out=odd)
    assert (predictions.rows, predictions.left_out[0].row_numbers.tolist()) == (5, [5])


@pytest.mark.parametrize("gap", ["", "NA", "?", "#N/A", "null", "None"])
def test_gaps_among_numbers(read, gap):
    predictions = read(csv(id=list("abcd"), actual=[1, 0, gap, 0], score=[0.9, gap, 0.5, 0.1]))
    assert predictions.model.values.tolist() == [0.9, 0.1]
    assert [group.row_numbers.tolist() for group in predictions.left_out] == [[4], [3]]


def test_text_among_numbers_is_never_quietly_a_gap(read, asked):
    content = csv(actual=[1, 0, 0, 1], score=[0.9, "<0.01", 0.2, 0.7])
    assert "'<0.01' at row 3" in str(asked(content))
    assert read(content, unreadable="leave-out").skipped == 1


def test_rows_left_out_of_one_class_are_a_warning(read):
    def warnings(missing):
        scores = ["" if row in missing else row / 1000 for row in range(1000)]
        return read(csv(actual=[1] * 50 + [0] * 950, score=scores)).warnings

    assert "mostly in one class" in str(warnings(range(10))[0])
    assert not warnings(range(100, 110))
    assert "10% of the rows" in str(warnings(range(0, 1000, 10))[0])


def amounts(*cells, separator=",", score=0.5):
    return csv(separator, actual=[1, 0, 0], score=[score] * 3, amount=cells)


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (("$1,200.50", "($3.00)", "-$4"), [1200.5, -3, -4]),
        (("1.200,50 €", "3,5", "1.000"), [1200.5, 3.5, 1000]),
        (("1,200", "35", "1,000,000"), [1200, 35, 1e6]),
        (("₹12,34,567.5", "CHF 1'200.–", "−2"), [1234567.5, 1200, -2]),
        (("1 200,5", "１２", "5-"), [1200.5, 12, -5]),
    ],
)
def test_amounts_as_people_write_them(read, cells, values):
    assert read(amounts(*cells, separator=";")).amount.tolist() == values


def test_an_unclear_decimal_mark_is_settled_by_the_file_or_the_user(read, asked):
    cells = ("1.200", "35", "2.500")
    assert read(amounts(*cells, separator=";", score="0,5")).amount[0] == 1200
    assert read(amounts(*cells, separator=";", score="0.5")).amount[0] == 1.2
    unclear = amounts(*cells, separator=";", score=700)
    assert asked(unclear, amount="amount").option == "decimal"
    assert read(unclear, decimal="comma").amount[0] == 1200


def test_a_missing_amount_is_the_users_choice(read, asked):
    content = amounts(10, "", 30)
    assert read(content).amount is None
    assert "--amount" in str(read(content).notes[-1])
    assert asked(content, amount="amount").option == "missing_amount"
    for choice, values in {
        "zero": [10, 0, 30],
        "median": [10, 20, 30],
        "leave-out": [10, 30],
    }.items():
        assert read(content, amount="amount", missing_amount=choice).amount.tolist() == values


def test_negative_amounts_are_a_warning_and_detection_can_be_refused(read):
    assert "negative" in str(read(amounts(10, -5, 30)).warnings[0])
    assert read(amounts(10, -5, 30), amount="").amount is None


def test_counts_and_weights_are_never_assumed(read, asked):
    content = csv(actual=[1, 0, 0], score=[0.9, 0.1, 0.4], count=[2, 70, 0], weight=[0.5, 1, 2])
    assert asked(content).choices == ("count", "")
    plain = read(content, count="")
    assert (plain.cases, plain.weight) == (3, None)
    counted = read(content, count="count", weight="weight")
    assert (counted.cases, counted.mass.tolist(), counted.warnings) == (72, [1, 70], ())
    with pytest.raises(mc.InputError, match=r"whole number.*row 2"):
        read(content, count="weight")
    with pytest.raises(mc.InputError, match="zero or more"):
        read(content.replace("0.5", "-1"), weight="weight")


@pytest.mark.parametrize(
    ("scores", "options", "cut"),
    [
        ([0.1, 0.45, 0.55, 0.9], {}, None),
        ([0.1, 0.79, 0.83, 0.9], {}, 0.8),
        ([0.001, 0.0168, 0.0171, 0.9], {}, 0.017),
        ([-3, -0.2, 0.7, 4], {}, 0),
        ([310, 644, 657, 800], {}, 650),
        ([800, 612, 600, 310], {"lower_is_positive": True}, 600),
        ([0.1, 0.3, 0.3, 0.9], {}, None),
        ([0.1, 0.9, 0.2, 0.4], {}, None),
    ],
)
def test_the_cut_that_a_predicted_class_shows(read, scores, options, cut):
    content = csv(actual=[0, 1, 0, 1], predicted=[0, 0, 1, 1], score=scores)
    predictions = read(content, **options)
    assert (predictions.cut, predictions.model.values.tolist()) == (cut, scores)


def test_a_named_predicted_class_wins_over_a_score_that_does_not_explain_it(read):
    content = csv(actual=[0, 1, 0, 1], rule=[0, 0, 1, 1], score=[0.1, 0.9, 0.2, 0.4])
    assert read(content, predicted="rule").model.name == "rule"


def test_predicted_labels_with_no_evident_meaning_are_a_question(read, asked):
    content = csv(actual=["cat", "dog", "cat"], predicted=[0, 1, 1])
    assert asked(content).option == "predicted_positive"
    assert read(content, predicted_positive=1).model.values.tolist() == [False, True, True]


def dated(*cells):
    return csv(actual=[1, 0], score=[0.9, 0.1], day=cells)


@pytest.mark.parametrize(
    "cells",
    [
        ("2025-03-04", "2025-03-31"),
        ("2025-03-04T23:30:00+02:00", "2025-03-31T01:00:00Z"),
        ("04/03/2025", "31/03/2025"),
        ("3/4/25 11:30 PM", "3/31/25 1:00 AM"),
        ("4.3.2025 08:15", "31.3.2025 09:00"),
        ("2025/3/4", "2025/3/31"),
        ("4 March 2025", "Mar 31, 2025"),
        ("04-Mar-25", "31-Mar-25"),
        ("04MAR2025:10:00:00", "31MAR2025:11:00:00"),
        ("4. März 2025", "31 mars 2025"),
        ("2025年3月4日", "2025年3月31日"),
        (20250304, 20250331),
        (45720, 45747.5),
        (1741046400, 1743379200),
    ],
)
def test_dates_as_people_write_them(read, cells):
    days = read(dated(*cells), date="day").kept["day"]
    assert days.dt.strftime("%Y-%m-%d").tolist() == ["2025-03-04", "2025-03-31"]


def test_day_and_month_that_cannot_be_told_apart(read, asked):
    content = dated("01/02/2025", "")
    assert asked(content, date="day").option == "date_order"
    days = read(content, date="day", date_order="month-first").kept["day"]
    assert (days[0].month, pd.isna(days[1])) == (1, True)


@pytest.mark.parametrize("cells", [("soon", "2025-01-01"), ("13/01/2025", "01/13/2025"), (1, 2)])
def test_what_is_not_a_date_is_refused(read, cells):
    with pytest.raises(mc.InputError, match="not a date"):
        read(dated(*cells), date="day")


def test_other_columns_line_up_with_the_rows_in_use():
    content = csv(
        actual=[1, 0, 0, 1, 0],
        score=[0.9, "", 0.2, 0.7, 0.1],
        region=["NA", "EU", "eu ", "", "eu"],
        age=["30", "40", "NA", "1,200.5", "7"],
        id=["007", "008", "009", "010", "011"],
    )
    table = open_table(content.encode())
    predictions = mc.load(table, id="id", segment=["region", "age"])
    assert predictions.kept["id"].tolist() == ["007", "009", "010", "011"]
    assert predictions.kept["region"].dropna().to_dict() == {0: "NA", 1: "eu", 3: "eu"}
    assert predictions.kept["age"].dropna().to_dict() == {0: 30, 2: 1200.5, 3: 7}
    for name in ("region", "age"):
        pd.testing.assert_series_equal(
            read_column(table, predictions, name), predictions.kept[name]
        )


def test_typed_counts():
    predictions = mc.from_counts(tp=3, fp=0, fn=1, tn=4)
    current = mc.evaluate(predictions).to_dict()["current"]
    assert [current[cell] for cell in ("tp", "fp", "fn", "tn")] == [3, 0, 1, 4]
    for wrong in (-1, 0.5, "many", None, float("nan"), 0):
        with pytest.raises(mc.InputError):
            mc.from_counts(tp=wrong, fp=0, fn=0, tn=0)


def test_a_cost_that_needs_a_detected_amount_asks_about_its_gaps(cli, tmp_path):
    (path := tmp_path / "gap.csv").write_text("actual,score,amount\n1,0.2,70\n0,0.1,\n1,0.9,5\n")
    command = ("report", path, "--cost=fp=1", "--cost-per-amount=fn=1", "--format=json")
    assert "'amount' has no amount at row 3" in cli(*command).err
    assert cli(*command, "--missing-amount=zero").json()["current"]["cost"] == 70


def test_a_segment_s_spellings_merge_aloud_and_its_numbers_never():
    regions = ["Zürich", "Zu\u0308rich", "zürich.", "v1.1", "v1.10", "Zürich"]
    content = csv(actual=[1, 0] * 3, score=[0.9, 0.1] * 3, region=regions)
    loaded = mc.load(content.encode(), segment="region")
    assert loaded.kept["region"].value_counts().to_dict() == {"Zürich": 4, "v1.1": 1, "v1.10": 1}
    assert "as one group" in str(loaded.notes[0])
