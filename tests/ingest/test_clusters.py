"""The date and the group are found without being named, and kept."""

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.store import Store
from tests.support import REAL

RNG = np.random.default_rng(24)
N = 600
Y = (RNG.random(N) < 0.3).astype(int)
BASE = pd.DataFrame({"actual": Y, "score": (0.3 * Y + 0.7 * RNG.random(N)).round(4)})
DAYS = pd.Series(pd.Timestamp("2025-01-01") + pd.to_timedelta(np.arange(N) // 10, "D"))
PEOPLE = RNG.integers(0, 150, N)


def from_csv(frame, **options):
    return mc.load(frame.to_csv(index=False).encode(), **options)


@pytest.mark.parametrize(
    ("name", "form"),
    [("date", "%Y%m%d"), ("booked", "%Y-%m-%d"), ("when", "%m/%d/%Y"), ("Datum", "%d.%m.%Y")],
)
def test_a_date_is_found_and_parsed(name, form):
    born = DAYS.sample(frac=1, random_state=0).to_numpy() - np.timedelta64(9000, "D")
    frame = BASE.assign(birth_date=born, refunded=DAYS.where(Y == 1), exported="2025-06-30")
    loaded = from_csv(frame.assign(**{name: DAYS.dt.strftime(form)}))
    assert loaded.columns["date"] == name
    assert loaded.kept[name].tolist() == DAYS.tolist()
    assert "date" not in from_csv(frame).columns


def test_a_date_with_gaps_is_used_unless_they_follow_the_outcome():
    gappy = DAYS.where(BASE.index % 4 > 0)
    assert from_csv(BASE.assign(date=gappy)).kept["date"].count() == 450
    assert from_csv(BASE.assign(date=gappy, booked=DAYS)).columns["date"] == "booked"
    assert "date" not in from_csv(BASE.assign(payment_date=DAYS.where(Y == 0))).columns


@pytest.mark.parametrize("zero", ["0000-00-00", "0000-00-00 00:00:00"])
def test_a_zero_date_is_a_gap(zero):
    loaded = from_csv(BASE.assign(date=DAYS.astype(str).mask(BASE.index == 7, zero)))
    assert (loaded.kept["date"].count(), loaded.warnings) == (N - 1, ())


def test_an_unnamed_index_of_dates_is_the_date():
    for index in (pd.DatetimeIndex(DAYS), pd.PeriodIndex(DAYS, freq="D")):
        loaded = mc.load(BASE.set_axis(index))
        assert loaded.kept[loaded.columns["date"]].tolist() == DAYS.tolist()
        assert loaded.sha256 == mc.load(BASE).sha256


def test_a_numbered_day_is_the_group_and_a_duration_is_not():
    assert from_csv(BASE.assign(day=np.arange(N) // 10)).columns["group"] == "day"
    assert "group" not in from_csv(BASE.assign(time=np.arange(N) // 10)).columns


def test_a_stray_cell_does_not_cost_the_date():
    loaded = from_csv(BASE.assign(date=DAYS.astype(str).mask(BASE.index == 7, "soon")))
    assert loaded.kept[loaded.columns["date"]].count() == N - 1
    assert "row 9" in str(loaded.warnings[0])


def test_many_stray_cells_in_a_date_are_a_question():
    frame = BASE.assign(date=DAYS.astype(str).mask(BASE.index % 20 == 7, "soon"))
    with pytest.raises(mc.Question, match="row") as asked:
        from_csv(frame)
    assert "date" not in from_csv(frame, **{asked.value.option: asked.value.choices[0]}).columns


def test_shuffled_checkpoints_that_are_named_by_their_step_are_a_question():
    runs = [BASE.assign(score=BASE.score**n, global_step=500 * n) for n in (1, 2, 3)]
    with pytest.raises(mc.Question, match="global_step"):
        from_csv(pd.concat(runs).sample(frac=1, random_state=0))


@pytest.mark.parametrize("name", ["email", "Email Address", "username", "customer_email"])
def test_an_address_or_a_login_is_a_group(name):
    frame = BASE.assign(**{name: [f"u{n}@example.org" for n in PEOPLE]})
    assert from_csv(frame).columns["group"] == name


@pytest.mark.parametrize("name", ["customer_id", "patientid", "Household", "site_id"])
def test_a_repeating_id_is_the_group(name):
    frame = BASE.assign(order_id=np.arange(N), region_id=np.arange(N) % 4, **{name: PEOPLE})
    loaded = from_csv(frame)
    assert (loaded.columns["group"], loaded.warnings) == (name, ())
    assert loaded.kept[name].factorize()[0].tolist() == pd.factorize(PEOPLE)[0].tolist()


def test_an_empty_name_says_that_there_is_none():
    loaded = from_csv(BASE.assign(date=DAYS, user_id=PEOPLE), date="", group="")
    assert (set(loaded.columns), loaded.kept) == ({"actual", "score"}, {})


def test_of_two_ids_the_one_with_more_alike_outcomes_is_the_group():
    shops = np.argsort(np.argsort(Y + RNG.normal(0, 0.6, N))) // 20
    frame = BASE.assign(order_id=np.arange(N), customer_id=PEOPLE, shop_id=shops)
    assert from_csv(frame).columns["group"] == "shop_id"


def test_an_id_that_keeps_its_outcome_gets_one_question():
    first = BASE.assign(patient_id=np.arange(N))
    frame = pd.concat([first, first[:200].assign(score=0.5)])
    with pytest.raises(mc.Question, match="'patient_id' is repeated in 200 rows") as asked:
        from_csv(frame)
    once, several = (from_csv(frame, repeats=answer) for answer in asked.value.choices)
    assert once.model.values.tolist() == BASE["score"].tolist()
    assert ("group" in once.columns, once.warnings) == (False, ())
    assert from_csv(frame, **once.options).rows == N
    for loaded in (several, from_csv(frame, group="patient_id")):
        assert (loaded.rows, loaded.columns["group"]) == (N + 200, "patient_id")
    assert from_csv(frame.assign(image_id=np.arange(N + 200))).columns["group"] == "patient_id"


def test_naming_the_patient_answers_for_numbered_slices():
    slices = {"patient_id": np.arange(N) // 6, "slice": np.arange(N) % 6}
    frame = BASE.assign(actual=np.repeat(Y[:100], 6), **slices)
    assert from_csv(frame, group="patient_id").rows == N
    with pytest.raises(mc.Question, match="'epoch'"):
        from_csv(frame.rename(columns={"slice": "epoch"}), group="patient_id")


def test_a_saved_project_keeps_both(tmp_path):
    loaded = from_csv(BASE.assign(date=DAYS, user_id=[f"u{n}" if n else None for n in PEOPLE]))
    store = Store(tmp_path)
    project = store.create("Kept", loaded, mc.Scenario(), "Where?")
    again = Store(tmp_path).predictions(project)
    assert (again.columns["date"], again.columns["group"]) == ("date", "user_id")
    assert again.kept["date"].tolist() == DAYS.tolist()
    assert again.kept["user_id"].factorize()[0].tolist() == (
        pd.Series(PEOPLE).where(PEOPLE > 0).factorize()[0].tolist()
    )


@pytest.mark.skipif(not REAL.exists(), reason="the public prediction files are not here")
def test_flights_and_households_need_no_column_named():
    assert mc.load(REAL / "flights.parquet").columns["date"] == "date"
    assert mc.load(REAL / "households.parquet").columns["group"] == "household_id"


@pytest.mark.parametrize("shared", ["week", "product_id"])
def test_forecasts_are_grouped_by_whatever_their_errors_share(shared):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"week": np.arange(N) // 30 + 1, "product_id": np.arange(N) % 30})
    forecast = (100 + 40 * frame.product_id + rng.normal(0, 5, N)).round(1)
    errors = rng.normal(0, 5, 31)[frame[shared]] + rng.normal(0, 5, N)
    frame = frame.assign(actual=(forecast + errors).round(1), forecast=forecast)
    assert from_csv(frame).columns["group"] == shared
    assert "group" not in from_csv(frame, group="").columns


def test_the_options_of_one_file_do_not_demand_what_was_only_detected():
    rng = np.random.default_rng(0)
    score = rng.random(600)
    bare = pd.DataFrame({"actual": (rng.random(600) < score).astype(int), "score": score})
    march = bare.assign(
        date=pd.Timestamp("2030-03-01") + pd.to_timedelta(np.arange(600) % 30, "D"),
        customer_id=rng.integers(0, 60, 600),
        split=rng.choice(["train", "test"], 600),
    )
    first = mc.load(march)
    assert {"date", "group", "where"} <= first.options.keys()
    assert mc.load(march, **first.options).options == first.options
    april = mc.load(bare, **first.options)
    assert april.rows == 600 and not {"date", "group", "where"} & april.options.keys()
    with pytest.raises(mc.InputError, match="date"):
        mc.load(bare, **mc.load(march, date="date").options)
