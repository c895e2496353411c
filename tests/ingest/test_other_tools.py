"""Dates, value labels, hidden rows and column types, as particular tools write them."""

import io
import struct

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter

import metrics_core as mc
from tests.support import DATA

BASE = pd.DataFrame({"actual": [1, 0, 1, 0], "score": [0.9, 0.2, 0.6, 0.4]})


def dates_of(cells, **options):
    loaded = mc.load(BASE.assign(day=cells), date="day", **options)
    return loaded.kept["day"].dt.strftime("%Y-%m-%d").tolist()


def test_a_two_digit_year_may_come_first():
    month = ["2025-03-09", "2025-03-14", "2025-03-22", "2025-03-31"]
    assert dates_of([day[2:] for day in month]) == month
    assert dates_of(["09/03/25", "14/03/25", "22/03/25", "31/03/25"]) == month
    doubtful = ["25-03-09", "25-04-09", "25-05-10", "25-06-10"]
    with pytest.raises(mc.Question) as asked:
        dates_of(doubtful)
    assert asked.value.choices == ("day-first", "year-first")
    assert dates_of(doubtful, date_order="year-first")[0] == "2025-03-09"


def test_a_transport_file_s_dates_start_in_1960():
    content = bytearray((DATA / "scores.xpt").read_bytes())
    frame = pd.read_sas(io.BytesIO(content), format="xport")
    name = frame.select_dtypes("number").columns[0]
    at = content.index(name.encode().ljust(8))  # then come the label and the format
    struct.pack_into("8s", content, at + 48, b"DATE    ")
    cells = mc.ingest.open_table(bytes(content)).preview(4, (name,))[name]
    assert cells.str[:10].tolist() == [f"1960-01-{1 + int(n):02}" for n in frame[name][:4]]


def test_two_stata_codes_may_share_a_label():
    labels = {"actual": {1: "yes", 2: "no", 3: "no"}}
    frame = BASE.assign(actual=[1, 2, 1, 3])
    frame.to_stata(file := io.BytesIO(), write_index=False, value_labels=labels)
    loaded = mc.load(file.getvalue())
    assert (loaded.positive, loaded.actual.tolist()) == ("yes", [True, False, True, False])


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("distribution,", "{},{}"), ("distribution", "{},{}"), ("distribution", '"{},{}"')],
)
def test_weka_s_distribution(heading, cell):
    rows = [("1:yes", 0.958), ("2:no", 0.3), ("2:no", 0.7), ("1:yes", 0.45), ("2:no", 0.021)]
    lines = [f"inst#,actual,predicted,error,{heading}"]
    for number, (actual, p) in enumerate(rows, 1):
        said, shares = "1:yes" if p > 0.5 else "2:no", (p, round(1 - p, 3))
        starred = cell.format(*(f"*{one}" if one > 0.5 else one for one in shares))
        lines.append(f"{number},{actual},{said},{'' if said == actual else '+'},{starred}")
    loaded = mc.load("\n".join(lines).encode())
    assert (loaded.positive, loaded.model.values.tolist()) == ("yes", [p for _, p in rows])


def test_hidden_rows_are_counted_with_a_warning():
    with xlsxwriter.Workbook(file := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate([BASE.columns, *BASE.to_numpy()]):
            sheet.write_row(number, 0, row)
            sheet.set_row(number, options={"hidden": number in (2, 3)})
    loaded = mc.load(file.getvalue())
    assert (loaded.rows, "2 rows hidden" in str(loaded.warnings[0])) == (4, True)


def test_periods_and_intervals_are_columns_like_any_other():
    months = pd.period_range("2025-01", periods=4, freq="M")
    bands = pd.cut(BASE["score"], [0, 0.5, 1])
    frame = BASE.assign(month=months, band=bands, span=bands.astype("interval"))
    for source in (frame, frame.drop(columns="band").to_parquet()):
        loaded = mc.load(source, segment="span")
        assert loaded.kept["month"].dt.month.tolist() == [1, 2, 3, 4]
        assert loaded.kept["span"].nunique() == 2


def test_a_single_column_is_refused_plainly():
    frame = BASE[["score"]]
    for source in (BASE["score"], frame, pa.table(frame), frame.to_parquet()):
        with pytest.raises(mc.InputError, match="only one column, 'score'"):
            mc.load(source)
    with pytest.raises(mc.InputError, match="only one column, 'score'"):
        mc.load_sql("SELECT 0.5 AS score", "sqlite://")
    with pytest.raises(mc.InputError, match="'ChunkedArray' is not a table"):
        mc.load(pa.chunked_array([[0.1, 0.2]]))


def test_index_levels_may_share_a_name():
    frame = pd.DataFrame({"actual": [1, 0, 0], "score": [0.9, 0.2, 0.4]})
    levels = [pd.Index([1, 2, 3], name="id"), pd.Index([4, 5, 6], name="id")]
    assert mc.load(frame.set_index(levels)).model.values.tolist() == [0.9, 0.2, 0.4]


def test_the_caller_may_change_an_arrow_table_s_arrays():
    scores = BASE["score"].to_numpy().copy()
    for source in (
        pa.table({"actual": [1, 0, 1, 0], "score": scores}),
        pd.DataFrame({"actual": [1, 0, 1, 0], "score": scores}, copy=False),
    ):
        assert not np.shares_memory(mc.load(source).model.values, scores)


@pytest.mark.parametrize("form", ["csv", "parquet", "json", "frame"])
def test_the_table_s_own_headings_are_kept(form):
    frame = BASE.rename(columns={"score": "model\nscore "}).assign(Note="a", note="b")
    source = {
        "csv": lambda: frame.to_csv(index=False).encode(),
        "parquet": frame.to_parquet,
        "json": lambda: frame.to_json(orient="records", lines=True).encode(),
        "frame": lambda: frame,
    }[form]()
    wanted = {"model score": "model\nscore ", "Note": "Note", "note": "note"}
    assert mc.load(source).headings == wanted
