"""The GROUP BY for a plan. It is written once, and sqlglot translates it for each database."""

from dataclasses import dataclass

import sqlglot

from metrics_core.warehouse.plan import Kept, Plan, Stepped
from metrics_core.warehouse.warehouse import ROWS

GROUP_BUCKETS = 64
HASHES = {
    "postgres": "HASHTEXT",
    "mysql": "CRC32",
    "sqlite": "CRC32",
    "duckdb": "HASH",
    "spark": "HASH",
    "databricks": "HASH",
    "snowflake": "HASH",
    "bigquery": "FARM_FINGERPRINT",
}
_DECADES = 5  # below the largest scores, in which steps get finer
_DECADES_NEAR_ONE = 3


@dataclass(frozen=True)
class Detail:
    digits: int  # of a score's step
    bands: int  # of the amount, to each factor of e
    other_bands: int  # likewise, for weights and the other columns that costs read
    keeps_group: bool


@dataclass(frozen=True)
class Statement:
    sql: str
    keys: tuple[str | None, ...]  # the name of each column that is grouped by. A band has none
    totals: tuple[str, ...]  # of the columns that follow: the count, then the means


def statement_for(plan: Plan, detail: Detail, dialect: str, limit: int) -> Statement:
    """The innermost SELECT reads columns, the next two make keys, and the outermost groups."""
    read: list[str] = []
    steps: list[str] = []
    keys: list[tuple[str | None, str]] = []
    numbers: dict[str, str] = {}

    def alias(expression: str) -> str:
        read.append(f"{expression} AS c{len(read)}")
        return f"c{len(read) - 1}"

    for kept in plan.others:
        if kept.treatment in ("amount", "mean", "count", "weight"):
            value = numbers[kept.name] = alias(_number(_quoted(kept.heading), dialect))
            bands = {"amount": detail.bands, "count": 0}.get(kept.treatment, detail.other_bands)
            keys.append((None, _band(value, bands)))
        elif kept.treatment != "group" or detail.keeps_group:
            keys.append((kept.name, alias(_key(kept, dialect))))
    for score in plan.scores:
        value, step = alias(_score(score, dialect)), f"s{len(steps)}"
        steps.append(f"{_step(value, score, detail.digits)} AS {step}")
        keys.append((score.name, _with_cuts(value, step, score)))

    totals = _totals(plan, numbers)
    grouped = ", ".join(f"k{n}" for n in range(len(keys)))
    keyed = [*(f"{key} AS k{n}" for n, (_, key) in enumerate(keys)), *numbers.values()]
    stepped = [*(f"c{n}" for n in range(len(read))), *steps]
    summed = (f"{total} AS t{n}" for n, total in enumerate(totals.values()))
    sql = f"""
        SELECT {grouped}, {", ".join(summed)} FROM (
            SELECT {", ".join(keyed)} FROM (
                SELECT {", ".join(stepped)} FROM (SELECT {", ".join(read)} FROM {ROWS}) AS a
            ) AS b
        ) AS c
        GROUP BY {grouped} LIMIT {limit}
    """
    names = tuple(name for name, _ in keys)
    tree = sqlglot.parse_one(sql)
    if dialect in ("spark", "databricks"):  # their ROUND goes through text, and is far slower
        for call in list(tree.find_all(sqlglot.exp.Round)):
            call.replace(sqlglot.exp.Anonymous(this="RINT", expressions=[call.this]))
    return Statement(tree.sql(dialect), names, tuple(totals))


def _totals(plan: Plan, numbers: dict[str, str]) -> dict[str, str]:
    """Means are weighted by what each row stands for, so that sums of money stay exact."""
    counts = [numbers[name] for name in plan.named("count")]
    masses = [*counts, *(numbers[name] for name in plan.named("weight"))]

    def mean(value: str, factors: list[str]) -> str:
        if not factors:
            return f"AVG({value})"
        mass = " * ".join(factors)
        return f"COALESCE(SUM({value} * {mass}) / NULLIF(SUM({mass}), 0), AVG({value}))"

    totals = {plan.count: f"SUM({counts[0]})" if counts else "COUNT(*)"}
    totals |= {name: mean(numbers[name], counts) for name in plan.named("weight")}
    return totals | {name: mean(numbers[name], masses) for name in plan.named("amount", "mean")}


def _quoted(heading: str) -> str:
    return sqlglot.exp.to_identifier(heading, quoted=True).sql()


def _double(value: float) -> str:
    """Without an exponent, most databases would take it for an exact decimal."""
    written = repr(float(value))
    return written if "e" in written else f"{written}e0"


def _number(column: str, dialect: str) -> str:
    """NULL unless it is finite. SQLite would cast any text in the column to 0."""
    value = f"CAST({column} AS DOUBLE)"
    is_number = f"TYPEOF({column}) IN ('integer', 'real') AND " if dialect == "sqlite" else ""
    return f"CASE WHEN {is_number}ABS({value}) < 1e290 THEN {value} END"


def _key(kept: Kept, dialect: str) -> str:
    column = _quoted(kept.heading)
    if kept.treatment == "day":
        return f"CAST({column} AS DATE)"
    if kept.treatment == "text day":
        return f"SUBSTRING({column}, 1, 10)"
    if kept.treatment == "group":
        bucket = f"ABS({HASHES[dialect]}(CAST({column} AS TEXT)) % {GROUP_BUCKETS})"
        return f"CASE WHEN {column} IS NOT NULL THEN {bucket} END"
    return column


def _band(value: str, bands: int) -> str:
    """Negative, zero, positive and missing values are never in one band."""
    size = f"(10000 + ROUND({bands} * LN(ABS({value}))))" if bands else "1"
    return (
        f"CASE WHEN {value} > 0 THEN {size} WHEN {value} < 0 THEN -{size} "
        f"WHEN {value} = 0 THEN 0 END"
    )


def _score(score: Stepped, dialect: str) -> str:
    entry = "" if score.element is None else f"[{score.element}]"
    value = _number(_quoted(score.heading) + entry, dialect)
    for code in score.no_score:
        value = f"NULLIF({value}, {_double(code)})"
    return value


def _step(value: str, score: Stepped, digits: int) -> str:
    """To so many significant digits. Near the top of a share, those of its distance from there."""
    branches, top = [], 10.0**score.size
    if score.is_share:
        for nines in range(_DECADES_NEAR_ONE, 0, -1):
            start = round(top * (1 - 10.0**-nines), nines)
            is_near = f"{value} BETWEEN {_double(start)} AND {_double(top)}"
            branches.append((is_near, digits + nines - score.size))
    for power in range(score.size, score.size - _DECADES, -1):
        branches.append((f"ABS({value}) >= 1e{power - 1}", digits - min(power, score.spread)))
    finest = digits - min(score.size - _DECADES, score.spread)
    whens = (f"WHEN {test} THEN {_rounded(value, n, score.rounds_up)}" for test, n in branches)
    return f"CASE {' '.join(whens)} ELSE {_rounded(value, finest, score.rounds_up)} END"


def _rounded(value: str, places: int, up: bool) -> str:
    """A score reaches a step exactly when its rounded value does.

    FLOOR(x * 1e4) would not do: in binary arithmetic it puts 0.0003 into 0.0002.
    """
    if places >= 0:
        nearest, back = f"ROUND({value} * 1e{places})", f"/ 1e{places}"
    else:
        nearest, back = f"ROUND({value} / 1e{-places})", f"* 1e{-places}"
    sign, beyond = ("+", "<") if up else ("-", ">")
    correction = f"CASE WHEN {nearest} {back} {beyond} {value} THEN 1 ELSE 0 END"
    return f"({nearest} {sign} {correction}) {back}"


def _with_cuts(value: str, step: str, score: Stepped) -> str:
    if not score.cuts:
        return step
    reaches, falls_short = ("<=", ">") if score.rounds_up else (">=", "<")
    whens = (
        f"WHEN {value} {reaches} {cut} AND {step} {falls_short} {cut} THEN {cut}"
        for cut in map(_double, score.cuts)
    )
    return f"CASE {' '.join(whens)} ELSE {step} END"
