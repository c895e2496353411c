"""A file of quantities without its forecast is told so."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc

RNG = np.random.default_rng(0)
SIZES = RNG.gamma(3, 100, 200).round(1)
OTHERS = {
    "date": pd.date_range("2025-01-01", periods=200).astype(str),
    "store": RNG.choice(list("abcd"), 200),
    "price": RNG.uniform(1, 9, 200),
    "promo": RNG.integers(0, 2, 200),
    "id": np.arange(200),
}


def file(*others, **columns):
    return pd.DataFrame({n: OTHERS[n] for n in others} | columns).to_csv(index=False).encode()


@pytest.mark.parametrize("task", [None, "regression"])
@pytest.mark.parametrize(
    ("actual", "others"),
    [
        ("sales", "date store"),
        ("sales", "id"),
        ("sales", "date promo"),
        ("demand", "date store price promo"),
        ("actual", "date store"),
        ("actual", "date price"),
        ("kwh", "date store"),
    ],
)
def test_the_forecast_is_named_as_the_cause(actual, others, task):
    with pytest.raises(mc.InputError, match=f"forecast seems to be missing.*close to '{actual}'"):
        mc.load(file(*others.split(), **{actual: SIZES}), task=task)


@pytest.mark.parametrize("actual", ["sales", "actual"])
def test_an_empty_forecast_is_too(actual):
    with pytest.raises(mc.InputError, match="'forecast' holds no numbers"):
        mc.load(file("date", "store", **{actual: SIZES}, forecast=np.nan))


def test_a_forecast_that_is_far_off_can_still_be_named():
    content = file("date", "store", actual=SIZES, arima=SIZES * 9)
    with pytest.raises(mc.Question) as asked:
        mc.load(content)
    assert (asked.value.option, asked.value.choices) == ("predicted", ("arima",))
    assert mc.evaluate(mc.load(content, predicted="arima")).fit.mae == pytest.approx(
        8 * SIZES.mean()
    )


def test_unnamed_columns_that_are_close_get_a_question_about_numbers():
    with pytest.raises(mc.Question) as asked:
        mc.load(file("date", "store", sales=SIZES, arima=SIZES + 3))
    assert (asked.value.option, asked.value.choices) == ("actual", ("sales", "arima"))
