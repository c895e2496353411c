"""One table in random combinations of spellings reads the same; damage gives only InputError."""

import csv
import gzip
import io
import json
import random
import zipfile
from decimal import Decimal

import pandas as pd
import pytest

import metrics_core as mc

LABELS = [
    (["0"], ["1"]),
    (["0.0"], ["1.0"]),
    (["-1"], ["1", "+1"]),
    (["1"], ["2"]),
    (["False"], ["True"]),
    (["FALSCH"], ["WAHR"]),
    (["F"], ["T"]),
    (["no", "No ", " NO"], ["yes", "YES", " Yes "]),
    (["N", "no"], ["Y", "yes"]),
    (["None"], ["Fraud"]),
    (["très bien"], ["échec"]),
]
HEADERS = [
    ["actual", "score", "amount", "note"],
    ["ACTUAL", " Score ", "AMOUNT", "Note"],
    ["y_true", "y_pred_proba", "amount", "amount"],
    ["Is Fraud", "Probability", "Amount", "région"],
]


def table(rng):
    actual = [True] * 9 + [False] * 31
    rng.shuffle(actual)
    scores = [Decimal(rng.randrange(1, 99_999)).scaleb(-5) for _ in actual]
    amounts = [Decimal(rng.randrange(-50_000, 300_000_000)).scaleb(-2) for _ in actual]
    amounts[3] = Decimal("-1234.50")
    return actual, scores, amounts


def spelt(rng, actual, scores, amounts):
    mark, group = rng.choice([(".", ""), (".", ","), (",", "."), (",", "\u00a0"), (".", "'")])
    money = rng.choice(["{}", "${}", "{} €", "EUR {}"])
    negative = rng.choice(["-{}", "({})", "{}-"] if money == "{}" else ["-{}", "({})"])
    share = rng.choice([lambda s: f"{s:f}", lambda s: f"{s * 100:.3f}%", lambda s: f"{s:E}"])
    no, yes = rng.choice(LABELS)

    def amount(value):
        text = money.format(f"{abs(value):,}".translate({ord(","): group, ord("."): mark}))
        return negative.format(text) if value < 0 else text

    notes = ["plain", "a, b; c", 'say "hi"', "", "two\nlines"]
    return [
        [rng.choice(yes if a else no), share(s).replace(".", mark), amount(m), rng.choice(notes)]
        for a, s, m in zip(actual, scores, amounts, strict=True)
    ]


def laid_out(rng, header, rows):
    def sometimes():
        return rng.random() < 0.3

    if sometimes():
        header, rows = ["", *header], [[str(i), *row] for i, row in enumerate(rows)]
    if sometimes():
        at = rng.randrange(len(header) + 1)
        header, *rows = ([*row[:at], "", *row[at:]] for row in [header, *rows])
    grid = [header, *rows]
    for extra in (header, [], [""] * len(header)):
        if sometimes():
            grid.insert(rng.randrange(2, len(grid)), extra)
    if sometimes():
        grid += [[]] * sometimes() + [["Total", "", "1234.5"] + [""] * (len(header) - 3)]
    if sometimes():
        grid = [["Model results, March"], ["Exported by", "Finance"], *[[]] * sometimes(), *grid]
    return grid + [[]] * sometimes()


def saved(rng):
    actual, scores, amounts = table(rng)
    header, rows = rng.choice(HEADERS), spelt(rng, actual, scores, amounts)
    form = rng.choice(["text"] * 12 + ["xlsx", "json", "jsonl", "parquet"])
    out = io.BytesIO()
    if form == "text":
        text, separator = io.StringIO(), rng.choice(",;\t|")
        ends = rng.choice(["\n", "\r\n", "\r"])
        text.write(f"sep={separator}{ends}" * (rng.random() < 0.2))
        quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
        grid = [[cell.replace("\n", ends) for cell in row] for row in laid_out(rng, header, rows)]
        csv.writer(text, delimiter=separator, lineterminator=ends, quoting=quoting).writerows(grid)
        encoding = rng.choice(["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
        out.write(text.getvalue().encode(encoding))
    elif form == "xlsx":
        grid = [(row + [""] * 6)[:6] for row in laid_out(rng, header, rows)]
        pd.DataFrame(grid).to_excel(out, header=False, index=False)
    else:
        frame = pd.DataFrame(rows, columns=[*header[:3], "note"])
        if form == "parquet":
            frame.to_parquet(out)
        elif form == "jsonl":
            frame.to_json(out, orient="records", lines=True)
        else:
            frame.to_json(out, orient=rng.choice(["records", "columns", "split", "index", "table"]))
    data, packing = out.getvalue(), rng.choice(["", "", "", "gzip", "zip"])
    if packing == "zip":
        with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(zipfile.ZipInfo("results"), data)
        data = out.getvalue()
    clean = {"actual": actual, "score": map(float, scores), "amount": map(float, amounts)}
    return gzip.compress(data, mtime=0) if packing == "gzip" else data, pd.DataFrame(clean)


def figures(predictions):
    scenario = mc.Scenario(costs=[mc.Cost("flagged", 3.5), mc.Cost("fn", 25, per_amount=1)])
    report = mc.evaluate(predictions, scenario).to_dict()
    return json.dumps([report[part] for part in ("ranking", "current", "best", "saving")])


@pytest.mark.parametrize("seed", range(200))
def test_every_spelling_gives_the_same_report(seed):
    data, clean = saved(random.Random(seed))
    try:
        predictions = mc.load(io.BytesIO(data))
    except mc.Question as asked:  # random scores can look upside down, for labels with no meaning
        assert asked.choices == ("très bien", "échec")
        predictions = mc.load(io.BytesIO(data), positive="échec")
    assert predictions.actual.tolist() == clean["actual"].tolist()
    assert predictions.model.values.tolist() == clean["score"].tolist()
    assert predictions.amount.tolist() == clean["amount"].tolist()
    assert predictions.skipped == 0
    if seed % 10 == 0:
        assert figures(predictions) == figures(mc.load(clean))


JUNK = [b'"', b"\n", b"\r", b",", b";", b"\0", b"\xff", b"NA", b"1e999", b"[", b"{", b"-", b"%"]
SEEDS = [
    b"obs,pred,a,b,c\na,a,0.8,0.1,0.1\nb,c,0.2,0.3,0.5\nc,c,0,0,1\nb,b,0.1,0.9,0\n",
    b"actual,predicted,n,day\n1.5,2,1,31/01/2025\n3,2.5,2,01/02/2025\n0,1,3,\n7,9,1,02/02/2025\n",
    b'label,probability,prediction\n1,"[0.2,0.8]",1\n0,"[0.7,0.3]",0\n0,"[0.4,0.6]",1\n',
    b"churn,prediction_label,prediction_score,n\n1,Yes,0.8,1\n0,No,0.9,2\n0,Yes,0.6,0\n",
    b'{"y":1,"p":{"0":0.2,"1":0.8}}\n{"y":0,"p":{"0":0.6,"1":0.4}}\n',
    b"y p\n1  0.9\n0  0.2\n",
]
OPTIONS = [{}] * 4 + [
    {"count": "n"},
    {"weight": "n", "segment": "n"},
    {"date": "day"},
    {"task": "binary", "positive": "b"},
    {"task": "multiclass"},
    {"task": "regression"},
    {"unreadable": "leave-out", "missing_amount": "median", "lower_is_positive": True},
    {"score_is": "confidence"},
]


def damaged(rng):
    data = bytearray(saved(rng)[0] if rng.random() < 0.4 else rng.choice(SEEDS))
    for _ in range(rng.randrange(5)):
        at = rng.randrange(len(data) + 1)
        gone = rng.choice([0, 0, 0, 1, 1, 1, 3, 3, 20, len(data)])
        data[at : at + gone] = rng.choice([*JUNK, b"", b"", rng.randbytes(2), data[:at][-30:]])
    return bytes(data)


def test_damage_gives_a_usable_result_or_an_input_error():
    loaded = 0
    for seed in range(600):
        rng = random.Random(seed)
        try:
            predictions = mc.load(io.BytesIO(damaged(rng)), **rng.choice(OPTIONS))
        except mc.InputError:
            continue
        loaded += 1
        for model in predictions.models:
            assert len(model.values) == predictions.rows > 0, seed
            assert (abs(model.values) < float("inf")).all(), seed
    assert 50 < loaded < 550
