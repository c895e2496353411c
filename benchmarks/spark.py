"""In Spark's local mode: `mc.load` on 50 million rows, and every exported rule.

Needs Java 17 and `pip install pyspark` in .venv; the product depends on neither.
"""

import resource
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pyarrow import parquet

import metrics_core as mc
from benchmarks.shared import COSTS, MILLION, Row, label
from tests.exports.ways import WAYS, counted, query_of, rules_on

ROWS = 50 * MILLION
_PREDICTIONS = """
    SELECT actual, 1 / (1 + exp(5.9 - 2 * (randn(2) + 2 * actual))) AS score,
           round(exp(4 + 1.1 * randn(3)), 2) AS amount,
           timestamp_seconds(1735689600 + CAST(90 * 86400 * rand(4) AS INT)) AS created_at
    FROM (SELECT CAST(rand(1) < 0.02 AS INT) AS actual FROM range(0, {rows}, 1, 8))
"""
_ON_THE_ROWS = """
    SELECT count_if(flagged), count_if(flagged AND actual = 1),
           sum(IF(flagged, 3.5, actual * (25 + CAST(amount AS DECIMAL(18, 2)))))
    FROM (SELECT *, {rule} AS flagged FROM predictions)
"""


def _peak_gigabytes() -> float:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return peak / 1e9 if sys.platform == "darwin" else peak * 1024 / 1e9


def _reduction(spark: Any, scratch: Path, rows: int) -> Iterator[Row]:
    spark.sql(_PREDICTIONS.format(rows=rows)).write.parquet(str(scratch / "rows"))
    frame = spark.read.parquet(str(scratch / "rows"))
    start = time.perf_counter()
    predictions = mc.load(frame)
    took, work = time.perf_counter() - start, f"Spark, {label(rows)} rows"
    yield Row(work, f"`mc.load` reduces them to {predictions.rows:,} totals", took, " s")

    report = mc.evaluate(predictions, mc.Scenario(COSTS))
    report.to_dict()
    yield Row(work, "this process's peak, with the report", _peak_gigabytes(), " GB", at_most=1)

    point = report.recommended
    frame.createTempView("predictions")
    flagged, caught, cost = spark.sql(_ON_THE_ROWS.format(rule=point.policy.sql("spark"))).first()
    counts = f"at {point.threshold} the report flags {point.flagged:,.0f}; its SQL, {flagged:,}"
    apart = abs(point.flagged - flagged) + abs(point.tp - caught) + abs(predictions.cases - rows)
    yield Row(work, counts, apart, " apart", at_most=0)
    costs = f"the report's cost is {point.cost:,.2f}; the rows' is {cost:,.2f}"
    yield Row(work, costs, abs(point.cost - float(cost)), " apart", at_most=0.005)


def _vectors(spark: Any) -> Row:
    """What MLlib's classifiers give: the score is an entry of a vector."""
    from pyspark.ml.functions import array_to_vector
    from pyspark.sql.functions import array, col

    rows = spark.sql(_PREDICTIONS.format(rows=20_000))
    both = array_to_vector(array(1 - col("score"), col("score")))
    frame = rows.select(col("actual").alias("label"), both.alias("probability"))
    costs = mc.Scenario([mc.Cost("fp", 1), mc.Cost("fn", 20)])
    points = [mc.evaluate(mc.load(frame, reduce=r), costs).recommended for r in (False, True)]
    apart = sum(abs(p.flagged - rows.where(col("score") >= p.threshold).count()) for p in points)
    return Row("MLlib's vectors", "flagged, fetched whole and reduced", apart, " apart", at_most=0)


def _rules(spark: Any, scratch: Path) -> Row:
    """As tests/exports/test_one_rule.py does in the other databases."""
    tried, wrong = 0, []
    for name, way in WAYS.items():
        if "spark" in way.unwritten:
            continue
        rules = [(report, point) for report, point in rules_on(way, scratch) if point]
        queries = [query_of(point.policy, "spark") for _, point in rules]
        columns = ", ".join(f"{sql} AS rule_{n}" for n, (sql, _) in enumerate(queries))
        parquet.write_table(way.table(), path := scratch / f"way-{tried}.parquet")
        spark.read.parquet(str(path)).createOrReplaceTempView("t")
        found = zip(*spark.sql(f"SELECT {columns} FROM t ORDER BY n").collect(), strict=True)
        for rule, (_, values), answers in zip(rules, queries, found, strict=True):
            tried += 1
            wrong += [name] * (list(map(values.index, answers)) != counted(*rule).tolist())
    measured = f"{tried} rules, row by row against the page. {', '.join(dict.fromkeys(wrong))}"
    return Row("Exported SQL in Spark", measured.strip(), len(wrong), " differ", at_most=0)


def run(scratch: Path, rows: int = ROWS) -> Iterator[Row]:
    from pyspark.sql import SparkSession

    session = SparkSession.builder.master("local[*]").config(
        map={
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.driver.memory": "2g",
            "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        }
    )
    with session.getOrCreate() as spark:
        yield from _reduction(spark, scratch, rows)  # first, so that the peak is its own
        yield _vectors(spark)
        yield _rules(spark, scratch)
