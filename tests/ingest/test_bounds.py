"""Small files that would be huge in memory are refused before any of them is held."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import metrics_core as mc
from metrics_core.ingest import bounds, open_table
from metrics_core.ingest.files import json_files, workbook

RECORD = '{"actual": 1, "score": 0.25}'
NUMBER = '<table:table-cell{} office:value-type="float" office:value="1"></table:table-cell>'
WORDS = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'


def xlsx(rows, shared=""):
    """An ordinary workbook, which goes on saying that it ends at B3, with rows added."""
    frame = pd.DataFrame({"actual": [1, 0], "score": [0.9, 0.2]})
    frame.to_excel(plain := io.BytesIO(), index=False, engine="xlsxwriter")
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(out := io.BytesIO(), "w") as new:
        for name in old.namelist():
            text = old.read(name).decode().replace("</sheetData>", f"{rows}</sheetData>")
            new.writestr(name, text.replace("</sst>", f"{shared}</sst>"))
    return out.getvalue()


def ods(*rows):
    row = '<table:table-row table:number-rows-repeated="{}">{}</table:table-row>'
    body = f"<table:table-column{across(16_384)}/>" + "".join(row.format(*each) for each in rows)
    with zipfile.ZipFile(out := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="S">{body}</table:table>')
    return out.getvalue()


def across(columns):
    return f' table:number-columns-repeated="{columns}"'


LONG = "x" * 32_000
HUGE = {
    "a stray cell": (xlsx('<row r="999999"><c s="0" r="CA999999"><v>1</v></c></row>'), "cells"),
    "one long text in every row": (
        xlsx('<row><c t="s"><v>2</v></c></row>' * 40_000, f"<si><t>{LONG}</t></si>"),
        "1 GB of text",
    ),
    "repeated rows": (ods((10**6, NUMBER.format(across(90)))), "cells"),
    "repeated text": (ods((500_000, WORDS.format(LONG))), "1 GB of text"),
    "a cell after a gap": (
        ods((10**6, "<table:table-cell/>"), (1, f"<table:table-cell{across(99)}/>" + WORDS)),
        "cells",
    ),
}


@pytest.mark.parametrize(("content", "cause"), HUGE.values(), ids=HUGE)
def test_a_workbook_past_a_limit_is_never_opened(monkeypatch, content, cause):
    monkeypatch.delattr(workbook, "CalamineWorkbook")
    with pytest.raises(mc.InputError, match=f"{cause}, which is the limit"):
        open_table(content)


def test_a_stray_cell_is_located_and_another_sheet_can_be_read():
    with pd.ExcelWriter(out := io.BytesIO(), engine="xlsxwriter") as book:
        book.book.add_worksheet("P&L").write("XFD5000", 1)
        pd.DataFrame({"actual": [1, 0], "score": [0.9, 0.2]}).to_excel(book, sheet_name="Data")
    with pytest.raises(mc.Question, match="'P&L' reaches column XFD and row 5,000") as asked:
        mc.load(out.getvalue())
    assert list(asked.value.choices) == ["Data"]
    assert mc.load(out.getvalue(), sheet="data").rows == 2
    with pytest.raises(mc.InputError, match="'S' reaches column CV and row 1,000,001"):
        open_table(HUGE["a cell after a gap"][0])


def test_a_space_far_below_the_table_adds_no_rows():
    space = '<row r="90000"><c r="A90000" t="str"><v xml:space="preserve"> </v></c></row>'
    loaded = mc.load(xlsx(space))
    assert (loaded.rows, loaded.notes) == (2, mc.load(xlsx("")).notes)


def test_formatting_far_from_the_table_does_not_count():
    blank = f"<table:table-cell{across(16_000)}/>"
    header = WORDS.format("actual") + WORDS.format("score") + blank
    assert mc.load(xlsx('<row r="999999"><c r="XFD999999" s="0"/></row>')).rows == 2
    rows = (1, header), (4000, NUMBER.format(across(2)) + blank), (10**6, blank)
    assert mc.load(ods(*rows)).rows == 4000


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize("form", ["lines", "array"])
def test_one_record_with_many_fields_does_not_widen_them_all(monkeypatch, form, nested):
    monkeypatch.setattr(bounds, "HELD_CELLS", 100_000)
    wide = dict.fromkeys(map(str, range(200)), 1)
    rows = [RECORD] * 9000 + [json.dumps({"more": wide} if nested else wide)]
    content = "\n".join(rows) if form == "lines" else f"[{','.join(rows)}]"
    with pytest.raises(mc.InputError, match="most of them empty"):
        open_table(content.encode())


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"[{RECORD},\n{RECORD}", "line 2"),
        (f'{RECORD}\n{RECORD}\n{{"act', "line 3"),
        ("[" + "{}," * 600 + "{}]", "1,000 values"),
    ],
)
def test_json_that_is_cut_short_or_too_full_is_never_parsed(monkeypatch, content, cause):
    monkeypatch.setattr(bounds, "JSON_VALUES", 1000)
    monkeypatch.delattr(json_files, "json")
    with pytest.raises(mc.InputError, match=cause):
        open_table(content.encode())


@pytest.mark.parametrize(
    ("line", "cause"),
    [('{"a":' * 99_999 + "1" + "}" * 99_999, "50 levels deep"), ("{oops}", "line 9,001")],
    ids=["nested", "broken"],
)
def test_one_bad_line_among_many(line, cause):
    with pytest.raises(mc.InputError, match=cause):
        open_table("\n".join([*[RECORD] * 9000, line, RECORD]).encode())


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_lines_whose_fields_change_late_are_all_read(start):
    early = '{"actual": 0, "score": 0, "day": "2025-01-01", "note": null}'
    late = '{"actual": 1, "score": 0.5, "day": "", "note": "late", "new": 1}'
    table = open_table((start + "\n".join([early] * 9000 + [late] * 3)).encode())
    loaded = mc.load(table, date="day")
    assert table.columns == ("actual", "score", "day", "note", "new")
    assert (loaded.rows, loaded.model.values.sum(), loaded.kept["day"].count()) == (9003, 1.5, 9000)


def saved(form, **columns):
    getattr(pd.DataFrame(columns), f"to_{form}")(out := io.BytesIO())
    return out.getvalue()


MANY = {"actual": np.zeros(2_000_000, bool), "score": np.zeros(2_000_000, bool)}
START = b"actual,score\n" + b"1,0.9\n0,0.1\n" * 9000
BEYOND = {
    "Arrow": (lambda: saved("feather", **MANY), "2,000,000 rows, and the limit"),
    "Parquet": (lambda: saved("parquet", **MANY), "2,000,000 rows, and the limit"),
    "blank lines": (lambda: START + b"\n" * 3_000_000, "most of them blank"),
    "labels": (
        lambda: saved("parquet", actual=pd.Categorical(["x" * 9000, "y"] * 5000), score=0.5),
        "the column 'actual' holds more than",
    ),
    "a cell": (lambda: START + b"1," + b"7" * 10_000_000 + b"\n" + START, "a cell or a row"),
    "uneven rows": (lambda: START + b"1,0.5,x\n" * 200 + START, "fewer or more cells"),
}


@pytest.mark.parametrize(("content", "cause"), BEYOND.values(), ids=BEYOND)
def test_every_format_names_the_limit_that_it_is_past(monkeypatch, content, cause):
    monkeypatch.setattr(bounds, "memory", lambda: 2**26)
    monkeypatch.setattr(bounds, "UNEVEN_ROWS", 100)
    with pytest.raises(mc.InputError, match=cause):
        mc.load(content())
