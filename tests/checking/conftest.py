import json

import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.decision.record import make_record
from tests.support import FRAUD, FRAUD_COSTS


@pytest.fixture
def recorded(tmp_path, fraud):
    """With `old`, as the first release wrote it."""

    def write(predictions=fraud, costs=FRAUD_COSTS, old=False, **limits):
        data = make_record(
            mc.evaluate(predictions, mc.Scenario(costs, sure=False, **limits))
        ).to_dict()
        if old:
            del data["file"]["totals"]
        (tmp_path / "record.json").write_text(json.dumps(data), "utf-8")
        return tmp_path / "record.json"

    return write


@pytest.fixture
def written(tmp_path):
    def write(frame, name="later.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write


@pytest.fixture
def later(written):
    """Every other payment of the sample, with columns replaced or renamed."""

    def write(names=None, **columns):
        frame = pd.read_csv(FRAUD)[["is_fraud", "score", "amount"]][::2].assign(**columns)
        return written(frame.rename(columns=names or {}))

    return write


def failing(done):
    return [test["code"] for test in done.json()["signs"] if test["fails"]]
