import pytest

import metrics_core as mc
from metrics_core.decision.record import make_record
from tests.checking.months import SAMPLE, month
from tests.support import FRAUD, FRAUD_COSTS


@pytest.fixture
def checking(app, fraud):
    def start(content, record=None):
        scenario = mc.Scenario(FRAUD_COSTS, capacity=400)
        record = record or make_record(mc.evaluate(fraud, scenario)).to_json()
        content = content if isinstance(content, bytes) else content.to_csv(index=False).encode()
        page = app().go("check")
        page.set(
            "file_uploader", "Decision record (JSON)", ("r.json", record.encode(), "text/json")
        )
        return page.set(
            "file_uploader", "Predictions file", ("next.csv", content, "text/csv")
        ).run()

    return start


def test_check_needs_nothing_loaded(checking):
    page = checking(FRAUD.read_bytes())
    assert "own file, and its figures reproduce" in page.text and not page.test.button
    assert "not a decision record" in checking(FRAUD.read_bytes(), "{}").text


def test_renamed_columns_are_put_right_on_the_spot(checking):
    frame = SAMPLE.rename(columns={"score": "risk", "is_fraud": "cb"})
    frame.loc[0, "amount"] = None
    page = checking(frame.assign(risk=frame.risk / 10))
    questions = [["risk"], ["cb", "None: the outcomes have not arrived"], None]
    for n, (offered, answer) in enumerate(zip(questions, ("risk", "cb", "leave-out"), strict=True)):
        assert "One question about this file" in page.text
        assert offered in (None, page.test.selectbox[n].options)
        page.test.selectbox[n].set_value(answer)
        page.run()
    assert "no longer holds up" in page.text and "scores have shifted" in page.text
    page.test.selectbox[1].set_value(questions[1][1])
    assert "no longer holds up" in page.run().text and "Not checked" in page.text


def test_a_capacity_can_cover_more_cases(checking):
    page = checking(month())
    assert "What to do" not in page.text
    page.set("text_input", "How many cases the capacity must now cover", "36,000")
    assert "per 36,000 cases, against a capacity of 400" in page.text and "What to do" in page.text


def test_a_date_column_is_used_unasked(checking):
    page = checking(month(dated=3))
    assert "2030-03-11" in page.text
    assert "2030-03-11" not in page.set("selectbox", "Date, to judge each period", "").text


def test_a_check_that_is_displaced_is_named_outside_any_fold(checking):
    page = checking(north := month(1, hidden=0.6, dated=3))
    page.click("Keep this check")
    south = month(2, dated=3).to_csv(index=False).encode()
    page.run().set("file_uploader", "Predictions file", ("south.csv", south, "text/csv"))
    page.click("Keep this check")
    caught = (north.score[north.is_fraud == 1] >= 0.193).mean()
    said = "“next.csv” is left out for 2030-03"
    assert (
        said in page.run().text
        and f"did not pass. In 2030-03, it catches {caught:.0%}" in page.text
    )
    assert "The kept checks of 2030-03 disagree" in page.text
    folded = [part.proto.body for fold in page.test.expander for part in fold.get("html")]
    assert folded and not any(said in part for part in folded)
