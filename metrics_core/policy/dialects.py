"""Where databases differ in what a rule means to them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from metrics_core.errors import InputError
from metrics_core.formats import listed
from metrics_core.scenario.valid import quoted


@dataclass(frozen=True)
class Dialect:
    """`entries` gets a number out of a list, by what holds the list and how the entry is found.

    It is found by "position", by "key", or as the "record" that has a label; "field" reads one
    field of such a record. What is not there cannot be written.
    """

    title: str
    grammar: str  # sqlglot's name for it
    entries: Mapping[tuple[str, str], str]
    real: str = "DOUBLE"  # the type of 64 bits that all arithmetic is done in
    finite: str = "ABS({0}) < 1e308"
    trimmed: str = "TRIM(CAST({0} AS VARCHAR))"
    present: str = "{0} <> ''"
    greatest: str = "GREATEST({0})"
    exactly: str = ""  # makes a comparison of text tell accents apart
    text_prefix: str = ""
    bound: str = "{0}"  # a number that a column is compared with
    bits: Mapping[str, str] = field(default_factory=dict)  # a BIT column's values, as text
    names_as: str = ""  # another grammar, whose quoting of names is safer
    barred: str = ""  # from names
    sizes: tuple[float, float] = (0, math.inf)  # of the numbers that can be written
    notes: tuple[str, ...] = ()
    backslash_note: str = ""


_BY_PATH = dict.fromkeys([("json", "position"), ("json", "key")], "JSON_VALUE({column}, {path})")
_BY_ARROW = dict.fromkeys(_BY_PATH, "{column} ->> {path}")
_FROM_ONE = {("array", "position"): "{column}[{ordinal}]"}
_CAPITALS = (
    "Quoted names must match in case here, and a column that was made without quotes is in "
    "capitals: change the names if yours are."
)
_UNTRIED = "This dialect is checked by a parser only. Count the flagged rows before you rely on it."
_IN_POSTGRES = "(SELECT {{number}} FROM JSONB_ARRAY_ELEMENTS({0}) AS e WHERE {{is_wanted}})"
_IN_DUCKDB = "LIST_TRANSFORM(LIST_FILTER({0}, LAMBDA e: {{is_wanted}}), LAMBDA e: {{number}})[1]"
_IN_SPARK = "GET(TRANSFORM(FILTER({0}, e -> {{is_wanted}}), e -> {{number}}), 0)"
# Through a table of its own, or a column called "value" would be taken for JSON_EACH's.
_EACH = "FROM (SELECT {column} AS cell) AS c, JSON_EACH(c.cell) AS e"

# For no database in particular. See `PortableSql`.
PORTABLE = Dialect(
    "Portable SQL",
    "",
    {},
    real="DOUBLE PRECISION",
    finite="{0} BETWEEN -1e308 AND 1e308",  # also false for text, which SQLite ranks above numbers
)

DIALECTS = {
    "postgres": Dialect(
        "PostgreSQL",
        "postgres",
        {
            **_FROM_ONE,
            ("array", "record"): _IN_POSTGRES.format("TO_JSONB({column})"),
            ("array", "field"): "e ->> {key}",
            ("json", "position"): "CAST({column} AS JSONB) ->> {index}",
            ("json", "key"): "CAST({column} AS JSONB) ->> {key}",
            ("json", "record"): _IN_POSTGRES.format("CAST({column} AS JSONB)"),
            ("json", "field"): "e ->> {key}",
        },
        real="DOUBLE PRECISION",
    ),
    "mysql": Dialect(
        "MySQL or MariaDB",
        "mysql",
        _BY_PATH,
        trimmed="TRIM(CAST({0} AS CHAR CHARACTER SET utf8mb4))",
        exactly=" COLLATE utf8mb4_bin",
        bits={"0": "_utf8mb4 x'00'", "1": "_utf8mb4 x'01'"},
        backslash_note="A label has a backslash in it, so NO_BACKSLASH_ESCAPES must be off.",
    ),
    "sqlite": Dialect(
        "SQLite",
        "sqlite",
        {
            ("json", "position"): "JSON_EXTRACT({column}, {path})",
            ("json", "key"): f"(SELECT e.value {_EACH} WHERE e.key = {{key}})",
            ("json", "record"): f"(SELECT {{number}} {_EACH} WHERE {{is_wanted}})",
            ("json", "field"): "JSON_EXTRACT(e.value, {path})",
        },
        real="REAL",
        # An imported CSV holds text, which ranks above every number. Compared with a REAL, text
        # that spells a number is converted, and a gap is not.
        finite="{0} = CAST({0} AS REAL) AND ABS({0}) < 1e308",
        bound="CAST({0} AS REAL)",
        greatest="MAX({0})",
        names_as="mysql",  # in double quotes, a name that no column has is taken for text
    ),
    "duckdb": Dialect(
        "DuckDB",
        "duckdb",
        {
            **_FROM_ONE,
            **_BY_ARROW,
            ("array", "record"): _IN_DUCKDB.format("{column}"),
            ("array", "field"): "STRUCT_EXTRACT(e, {key})",
            ("json", "record"): _IN_DUCKDB.format("JSON_EXTRACT({column}, '$[*]')"),
            ("json", "field"): "JSON_EXTRACT_STRING(e, {path})",
        },
    ),
    "spark": Dialect(
        "Spark",
        "spark",
        {
            ("array", "position"): "GET({column}, {index})",
            ("array", "record"): _IN_SPARK.format("{column}"),
            ("array", "field"): "e.{name}",
            ("json", "position"): "GET(FROM_JSON({column}, 'ARRAY<DOUBLE>'), {index})",
            ("json", "key"): "TRY_ELEMENT_AT(FROM_JSON({column}, 'MAP<STRING, DOUBLE>'), {key})",
            ("json", "record"): _IN_SPARK.format(
                "FROM_JSON({column}, 'ARRAY<MAP<STRING, STRING>>')"
            ),
            ("json", "field"): "TRY_ELEMENT_AT(e, {key})",
        },
        trimmed="TRIM(CAST({0} AS STRING))",
    ),
    "bigquery": Dialect(
        "BigQuery",
        "bigquery",
        {
            **_BY_PATH,
            ("array", "position"): "{column}[SAFE_OFFSET({index})]",
            ("array", "record"): "(SELECT {number} FROM UNNEST({column}) AS e WHERE {is_wanted})",
            ("array", "field"): "e.{name}",
        },
        real="FLOAT64",
        trimmed="TRIM(CAST({0} AS STRING))",
        barred="`\\.",
        notes=(_UNTRIED,),
    ),
    "snowflake": Dialect(
        "Snowflake",
        "snowflake",
        {
            ("array", "position"): "GET({column}, {index})",
            ("json", "position"): "GET(PARSE_JSON({column}), {index})",
            ("json", "key"): "GET(PARSE_JSON({column}), {key})",
        },
        finite="ABS({0}) < CAST('inf' AS DOUBLE)",
        notes=(_CAPITALS, _UNTRIED),
    ),
    "sqlserver": Dialect(
        "SQL Server",
        "tsql",
        _BY_PATH,
        real="FLOAT",
        trimmed="TRIM(CAST({0} AS NVARCHAR(4000)))",
        exactly=" COLLATE Latin1_General_BIN2",
        text_prefix="N",
        notes=(_UNTRIED,),
    ),
    "oracle": Dialect(
        "Oracle",
        "oracle",
        _BY_PATH,
        real="BINARY_DOUBLE",
        finite="ABS({0}) < 1e125",
        trimmed="TRIM(TO_CHAR({0}))",
        present="{0} IS NOT NULL",  # empty text is null here, and compares with nothing
        barred='"',
        sizes=(1e-130, 1e125),
        notes=(_CAPITALS, _UNTRIED),
    ),
}


def dialect_named(name: str) -> Dialect:
    if name not in DIALECTS:
        known = listed(list(DIALECTS), "or")
        raise InputError(f"There is no SQL dialect {quoted(name)}. Use {known}.")
    return DIALECTS[name]
