"""The documented GROUP BY in Spark's local mode, and Spark's own output folder in the app.

Needs Java 17 and `pip install pyspark` in .venv; the product depends on neither.
"""

import re
import time
from collections.abc import Iterator
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.shared import COST_FLAGS, MILLION, Row
from tests.browser.driver import ROOT, Server, launch

ROWS = 50 * MILLION
_PREDICTIONS = f"""
    SELECT actual, 1 / (1 + exp(5.9 - 2 * (randn(2) + 2 * actual))) AS score,
           round(exp(4 + 1.1 * randn(3)), 2) AS amount
    FROM (SELECT CAST(rand(1) < 0.02 AS INT) AS actual FROM range(0, {ROWS}, 1, 8))
"""
_COST = "SELECT sum(IF(score >= {0}D, 3.5D, actual * (25 + amount))) FROM predictions"


def run(scratch: Path) -> Iterator[Row]:
    from pyspark.sql import SparkSession

    manual = (ROOT / "docs" / "performance.md").read_text("utf-8")
    query, folder = re.findall(r"```sql\n(.*?)```", manual, re.S)[0], scratch / "reduced"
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
        spark.sql(_PREDICTIONS).write.parquet(str(scratch / "rows"))
        spark.read.parquet(str(scratch / "rows")).createTempView("predictions")
        start = time.perf_counter()
        spark.sql(query).write.parquet(str(folder))
        took, reduced = time.perf_counter() - start, spark.read.parquet(str(folder)).count()
        yield Row("Spark, 50M rows", f"reduced to {reduced:,} rows", took, " s")

        flags = ["--count", "cases", "--amount", "amount", *COST_FLAGS]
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
