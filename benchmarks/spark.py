"""In Spark's local mode: every exported rule, the documented GROUP BY, and its folder in the app.

Needs Java 17 and `pip install pyspark` in .venv; the product depends on neither.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright
from pyarrow import parquet

import metrics_core as mc
from benchmarks.shared import MILLION, Row
from tests.browser.driver import ROOT, Server, launch
from tests.exports.ways import WAYS, counted, query_of, rules_on

ROWS = 50 * MILLION
_PREDICTIONS = f"""
    SELECT actual, 1 / (1 + exp(5.9 - 2 * (randn(2) + 2 * actual))) AS score,
           round(exp(4 + 1.1 * randn(3)), 2) AS amount,
           CAST(5 + 30 * rand(4) AS INT) AS fee, round(0.3 * rand(5), 2) AS margin_rate
    FROM (SELECT CAST(rand(1) < 0.02 AS INT) AS actual FROM range(0, {ROWS}, 1, 8))
"""
_COSTS = [
    mc.Cost("flagged", 3.5),
    mc.Cost("fn", 0, 1),
    mc.Cost("fn", 0, 1, column="fee"),
    mc.Cost("fp", 0, 0.1, column="margin"),
]
_COST = """
    SELECT sum(IF(score >= {0}D, 3.5D + (1 - actual) * 0.1D * amount * margin_rate,
                  actual * (amount + fee)))
    FROM predictions
"""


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


def run(scratch: Path) -> Iterator[Row]:
    from pyspark.sql import SparkSession

    manual = (ROOT / "docs" / "performance.md").read_text("utf-8")
    query, folder = re.findall(r"```sql\n(.*?)```", manual, re.S)[1], scratch / "reduced"
    session = SparkSession.builder.master("local[*]").config(
        map={
            "spark.ui.enabled": "false",
            "spark.ui.showConsoleProgress": "false",
            "spark.driver.host": "127.0.0.1",
            "spark.driver.bindAddress": "127.0.0.1",
            "spark.sql.warehouse.dir": str(scratch / "warehouse"),
        }
    )
    with session.getOrCreate() as spark:
        yield _rules(spark, scratch)
        spark.sql(_PREDICTIONS).write.parquet(str(scratch / "rows"))
        spark.read.parquet(str(scratch / "rows")).createTempView("predictions")
        start = time.perf_counter()
        spark.sql(query).write.parquet(str(folder))
        took, reduced = time.perf_counter() - start, spark.read.parquet(str(folder)).count()
        yield Row("Spark, 50M rows", f"reduced to {reduced:,} rows", took, " s")

        (scenario := scratch / "scenario.json").write_text(mc.Scenario(_COSTS).to_json(), "utf-8")
        flags = ["--count", "cases", "--amount", "amount", "--scenario", str(scenario)]
        with (
            Server(folder, *flags, home=scratch / "home") as server,
            sync_playwright() as playwright,
        ):
            page = launch(playwright).new_page()
            page.goto(f"{server.url}/costs")
            cells = page.locator('[data-rule="Recommended"] td')
            cells.first.wait_for(timeout=120_000)
            threshold, _, shown = cells.all_inner_texts()
        exact = spark.sql(_COST.format(float(threshold))).first()[0]
    measured = f"the page shows {shown} at {threshold}; Spark's rows give {exact:,.2f}"
    yield Row(
        "Spark's folder in the app",
        measured,
        abs(float(shown.replace(",", "")) - exact),
        " apart",
        at_most=0.01,
    )
