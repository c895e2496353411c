"""Formats, layouts and limits."""

import bz2
import csv
import gzip
import hashlib
import io
import json
import shutil
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
import xlwt

import metrics_core as mc
from metrics_core.ingest import bounds, left_out_rows, open_table, read_column
from metrics_core.ingest.files import delimited
from tests.support import DATA, FRAUD, ROOT

ACTUAL, SCORES = [1, 0, 0, 1, 0], [0.9, 0.35, 0.1, 0.4, 0.6]
FRAME = pd.DataFrame({"actual": ACTUAL, "score": SCORES})
CSV = FRAME.to_csv(index=False, lineterminator="\n")
BODY = CSV.partition("\n")[2]


def assert_clean(predictions):
    assert predictions.actual.tolist() == [bool(value) for value in ACTUAL]
    assert predictions.model.values.tolist() == SCORES
    assert predictions.skipped == 0


def zipped(members):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return out.getvalue()


def workbook(sheets, engine="xlsxwriter"):
    with pd.ExcelWriter(out := io.BytesIO(), engine=engine) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False, startrow=2, startcol=1)
    return out.getvalue()


ROWS = list(zip(ACTUAL, SCORES, strict=True))
SAME = {
    "no header": BODY,
    "no header, score first": "".join(f"{s},{a}\n" for a, s in ROWS),
    "a heading that is also a label": "yes,x\n"
    + "".join(f"{'yes' if a else 'no'},{s}\n" for a, s in ROWS),
    "numbered header": "0,1\n" + BODY,
    "no last line end": CSV.rstrip(),
    "separator at the end of each row": "actual,score\n" + BODY.replace("\n", ",\n"),
    "separator at the end of the header": "actual,score,\n" + BODY,
    "spaces after commas": CSV.replace(",", ", "),
    "comment lines": "# model: v2, tuned\n# rows: 5\n" + CSV,
    "a caption as wide as the table": "Model,XGBoost\nThreshold,0.5\n\n" + CSV,
    "units": "actual,score\n[-],[-]\n" + BODY,
    "footnote": CSV + "\nSource: Finance\n",
    "totals and averages": CSV + "Total,2.35\nAverage,0.47\n",
    "R row names": '"actual" "score"\n'
    + "".join(f'"{i + 1}" {a} {s}\n' for i, (a, s) in enumerate(ROWS)),
    "savetxt": "".join(f"{a:.18e} {s:.18e}\n" for a, s in ROWS),
    "lined up with spaces": FRAME.to_string(index=False),
    "Markdown": "| actual | score |\n|---|---|\n" + "".join(f"| {a} | {s} |\n" for a, s in ROWS),
    "psql": " actual | score\n--------+------\n"
    + "".join(f"  {a} | {s}\n" for a, s in ROWS)
    + "(5 rows)\n",
    "joined files with byte-order marks": "\ufeff"
    + CSV.replace("0,0.1", "\ufeffactual,score\n0,0.1"),
    "a repeated name": "actual,score,score\n" + BODY.replace("\n", ",7\n"),
    "JSON columns": json.dumps({"model": "v2", "actual": ACTUAL, "score": SCORES}),
    "JSON wrapped": json.dumps({"n": 5, "results": FRAME.to_dict("records")}),
    "JSON rows": json.dumps([["actual", "score"], *ROWS]),
    "JSON nested": "\n".join(json.dumps({"label": a, "model": {"score": s}}) for a, s in ROWS),
    "JSON mixed types": FRAME.to_json(orient="records", lines=True).replace("0.35", '"0.35"'),
    "bzip2": bz2.compress(CSV.encode()),
    "zip from macOS": zipped({"a/a.csv": CSV, "__MACOSX/a/._a.csv": "x", "a/README.txt": "Hi"}),
    "ods": workbook({"Sheet": FRAME}, "odf"),
    "a cover sheet": workbook({"About": pd.DataFrame({"a": ["x"], "b": ["y"]}), "Data": FRAME}),
}


@pytest.mark.parametrize("kind", SAME)
def test_reads_like_the_clean_file(read, kind):
    assert_clean(read(SAME[kind], name="misleading.xlsx"))


def test_a_first_case_with_a_rare_label_is_not_a_header(read):
    assert read("fraud,900\n" + "legit,100\nlegit,250\n" * 3).positives == 1


def test_xls_and_feather(read):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Scores")
    for r, row in enumerate([("actual", "score"), *ROWS]):
        for c, cell in enumerate(row):
            sheet.write(r, c, cell)
    for save in (book.save, FRAME.to_feather):
        save(out := io.BytesIO())
        assert_clean(read(out.getvalue()))


def test_two_tables_are_a_question(read, asked):
    other = FRAME.assign(score=0.5)
    for content, name in (
        (workbook({"Train": other, "Test": FRAME}), "Test"),
        (zipped({"department.csv": other.to_csv(index=False), "test.csv": CSV}), "test.csv"),
    ):
        question = asked(content)
        assert (question.option, question.choices[1]) == ("sheet", name)
        assert_clean(read(content, sheet=name))
        first = open_table(content, sheet=question.choices[0])
        assert_clean(mc.load(first, sheet=name))
        assert asked(content, sheet="Tset").choices == question.choices


@pytest.mark.parametrize("form", ["parquet", "csv"])
def test_a_spark_folder_opens_also_zipped(tmp_path, form):
    folder = tmp_path / "out"
    folder.mkdir()
    for number, part in enumerate([FRAME[:0], FRAME[:2], FRAME[2:]]):
        getattr(part, f"to_{form}")(folder / f"part-0000{number}-c000.{form}", index=False)
        (folder / f".part-0000{number}-c000.{form}.crc").write_bytes(b"crc\0")
    (folder / "_SUCCESS").touch()
    assert_clean(mc.load(folder))
    assert_clean(mc.load(shutil.make_archive(tmp_path / "all", "zip", tmp_path, "out")))
    assert mc.load(folder).sha256 == mc.load(shutil.copytree(folder, tmp_path / "copy")).sha256


def test_partition_folders_are_a_column(tmp_path):
    FRAME.to_parquet(tmp_path / "out", partition_cols=["actual"])
    predictions = mc.load(tmp_path / "out")
    assert sorted(predictions.model.values[predictions.actual]) == [0.4, 0.9]


def test_a_damaged_part_is_not_skipped(read):
    with pytest.raises(mc.InputError, match="damaged"):
        read(zipped({"part-0.csv": CSV, "part-1.csv.gz": gzip.compress(CSV.encode())[:-9]}))


def test_numbers_are_correctly_rounded_and_float32_matches_its_csv(read):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"actual": rng.integers(0, 2, 500), "score": rng.random(500)})
    assert read(frame.to_csv(index=False)).model.values.tolist() == frame["score"].tolist()
    narrow = frame.astype({"score": "float32"})
    expected = [float(str(value)) for value in narrow["score"].to_numpy()]
    assert read(narrow.to_parquet()).model.values.tolist() == expected


def test_the_hash_follows_the_content(read):
    assert read(CSV).sha256 == hashlib.sha256(CSV.encode()).hexdigest()
    assert mc.load(FRAME).sha256 == mc.load(FRAME.copy()).sha256 != mc.load(FRAME[:4]).sha256


def test_a_frame_can_change_after_it_is_loaded():
    frame = FRAME.copy()
    predictions = mc.load(frame)
    frame.loc[0, "score"] = 0.0
    assert_clean(predictions)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_trouble_deep_in_a_long_file_is_found_with_its_row_number(monkeypatch, end):
    monkeypatch.setattr(delimited, "_RUN_BYTES", 50_001)
    lines = FRAUD.read_text().splitlines()
    assert mc.load(end.join(lines).encode()).rows == 18_000
    lines[7001], lines[9001], lines[11001] = "", lines[0], "0"
    lines[13001] += ",extra"
    lines[15001] = "0,0.5,0.5,$1 200,l\xf6w"
    table = open_table(end.join(lines).encode("cp1252"))
    predictions = mc.load(table)
    assert (predictions.rows, predictions.skipped) == (17_996, 2)
    assert left_out_rows(table, predictions)["Row in file"].tolist() == [11002, 13002]
    (at,) = np.flatnonzero(predictions.row_numbers == 15002)
    assert predictions.amount[at] == 1200
    assert read_column(table, predictions, "country_risk")[at] == "löw"


def test_a_table_is_shared_between_threads():
    table, shares = open_table(FRAUD), []

    def total(name):
        return mc.load(table, score=name, progress=lambda s, _: shares.append(s)).model.values.sum()

    names = ["score", "challenger_score"] * 4
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(total, names)) == pytest.approx(pd.read_csv(FRAUD)[names].sum())
    assert shares
    assert all(0 <= share <= 1 for share in shares)


def test_a_file_that_changed_is_not_mixed_with_its_old_self(tmp_path):
    (path := tmp_path / "a.csv").write_text(CSV)
    table = open_table(path)
    path.write_text(CSV + "1,0.2\n")
    with pytest.raises(mc.InputError, match="changed since"):
        mc.load(table)


def wide(columns):
    names = "".join(f",x{i}" for i in range(columns - 2))
    return f"actual,score{names}\n" + BODY.replace("\n", ",7" * (columns - 2) + "\n")


def test_any_column_of_the_widest_file_can_be_chosen_later():
    table = open_table(wide(10_000).encode())
    predictions = mc.load(table)
    assert_clean(predictions)
    assert read_column(table, predictions, "x9997").tolist() == [7] * 5


def far_cell():
    with xlsxwriter.Workbook(out := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["actual", "score"])
        sheet.write(1_048_575, 16_383, "x")
    return out.getvalue()


REFUSED = {
    "empty": (b"", "is empty"),
    "blank": (b"\n \n", "is empty"),
    "header only": ("actual,score\n", "no rows"),
    "prose": ("Dear Finance,\n", "no rows|not a table"),
    "one column": ("score\n0.1\n0.2\n", "not a table"),
    "picture": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "not a table"),
    "web page": ("<!DOCTYPE html><p>Sign in, please</p>", "not a table"),
    "cut gzip": (gzip.compress(CSV.encode())[:-10], "cut short"),
    "cut Parquet": (FRAME.to_parquet()[:-30], "cut short"),
    "cut workbook": (workbook({"A": FRAME})[:900], "cut short"),
    "cut JSON": (FRAME.to_json(orient="records")[:-9], "not valid JSON"),
    "open quote": ('actual,score,note\n1,0.9,a\n0,0.2,"b\n0,0.1,c\n', "never closed"),
    "decimal commas between commas": (CSV.replace(".", ","), "decimal commas"),
    "too wide": (wide(10_001), "limit is 10,000"),
    "a stray far cell": (far_cell(), "stray cells"),
}


@pytest.mark.parametrize("kind", REFUSED)
def test_refusals_name_the_cause(read, kind):
    content, cause = REFUSED[kind]
    with pytest.raises(mc.InputError, match=cause):
        read(content)


def test_unpacking_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setattr(bounds, "UNPACKED_BYTES", 6 * 2**20)
    content = CSV.encode() * 200_000
    for packed in (gzip.compress(content, 1), zipped({"a.csv": content})):
        with pytest.raises(mc.InputError, match="the limit"):
            read(packed)


def test_a_missing_file_and_a_mistyped_column(read, tmp_path):
    with pytest.raises(mc.InputError, match="no file at"):
        mc.load(tmp_path / "absent.csv")
    with pytest.raises(mc.InputError, match="Did you mean 'score'"):
        read(CSV, score="scroe")


def test_another_encoding_can_be_named(read):
    content = CSV.replace("actual,score", "Факт,Оценка").encode("cp1251")
    assert read(content, encoding="cp1251").columns["actual"] == "Факт"
    with pytest.raises(mc.InputError, match="--encoding"):
        read(content, encoding="klingon")


def test_loading_imports_neither_scipy_nor_scikit_learn():
    code = "import sys, metrics_core as mc; mc.load(sys.argv[1]); print(*sys.modules)"
    command = [sys.executable, "-c", code, FRAUD]
    modules = subprocess.check_output(command, cwd=ROOT, text=True).split()
    assert "pyarrow" in modules
    assert not {"scipy", "sklearn"} & set(modules)


def test_stata_sas_bzip2_and_arrow_streams(read):
    FRAME.to_stata(stata := io.BytesIO(), write_index=False)
    FRAME.to_stata(newer := io.BytesIO(), write_index=False, version=118)
    sas = (DATA / "scores.xpt").read_bytes()
    for content in (stata.getvalue(), newer.getvalue(), sas, bz2.compress(CSV.encode(), 1)):
        assert_clean(read(content))
    lists = pa.table(
        {
            "actual": pa.array(map(str, ACTUAL), pa.string_view()),
            "probability": [[1 - s, s] for s in SCORES],
        }
    )
    backed = lists.drop_columns("actual").to_pandas(types_mapper=pd.ArrowDtype)
    for source in (lists, lists.to_reader(), backed.assign(actual=ACTUAL)):
        assert_clean(mc.load(source))


def test_a_backslash_escapes_a_quote_only_where_the_file_says_so(read):
    for cell in (r'"said \"no, thanks\" twice"', '"C:\\files, old\\"'):
        assert_clean(read("actual,score,note\n" + BODY.replace("\n", f",{cell}\n")))


def test_the_csv_module_is_left_as_it_was(read):
    assert_clean(read("actual,score,note\n" + BODY.replace("\n", f",{'x' * 200_000}\n")))
    assert csv.field_size_limit() == 131_072


def test_a_long_column_in_one_style_is_read_like_a_short_one(read):
    cells = ["1.200,50 €", "3,05 €", "1.000 €", "", "-7,5 €", "(2,00 €)", "12 €"] * 700
    content = "actual;score;amount\n" + "".join(f"{n % 2};0,5;{c}\n" for n, c in enumerate(cells))
    amounts = read(content, amount="amount", missing_amount="zero").amount
    assert amounts.tolist() == [1200.5, 3.05, 1000, 0, -7.5, -2, 12] * 700
