"""Whatever the rule, and however its score is stored, every form of it treats each case alike."""

import io
import re
from collections import Counter
from contextlib import suppress
from decimal import Decimal
from functools import cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import sqlglot

import metrics_core as mc
from metrics_core import policy as policies
from metrics_core.decision.check import check
from metrics_core.decision.record import Record, make_record
from metrics_core.errors import InputError, Question
from metrics_core.evaluation.across.segments import breakdown, segment_groups
from metrics_core.policy import DIALECTS, KINDS
from metrics_core.present.exports.answers import answers_csv
from metrics_core.present.exports.cases import flagged_cases
from tests.exports import databases
from tests.exports.answering import ANSWERING, answering_rules
from tests.exports.referring import GAPS, REFERRING, referring_rules
from tests.exports.ways import SIZE, WAYS, Y, counted, exactly, query_of, rules_on

NUMBER = r"-?\d+(?:\.\d+)?"


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    @cache
    def of(name):
        found = rules_on(WAYS[name], tmp_path_factory.mktemp("way"))
        return [(report, point, counted(report, point)) for report, point in found if point]

    return of


@pytest.fixture(scope="module")
def postgres():
    with databases.postgres() as database:
        yield database


@pytest.fixture(scope="module")
def mariadb():
    with databases.mariadb() as database:
        yield database


def rows_as_read(table):
    """A number of 32 bits is read as its shortest decimal, as any viewer shows it."""
    for position, column in enumerate(table.schema):
        if column.type == pa.float32():
            table = table.set_column(position, column.name, table[position].cast(pa.string()))
    return table.to_pylist()


def by_sentence(sentence, policy, number):
    """Follow a sentence's own numbers, in exact decimals."""
    for clause in sentence.split(", and ")[: len(policy.actions) or 1]:
        if found := re.search(f"scores ({NUMBER}) or (more|less)", clause):
            cut = Decimal(found[1])
            if number >= cut if found[2] == "more" else number <= cut:
                named = (n for n, name in enumerate(policy.actions, 1) if clause.startswith(name))
                return next(named, 1)
    return 0


def by_steps(policy, number, row):
    """Work through `steps()` as a person with a calculator would."""
    known, gains, charge = {"D": Decimal, "ln": Decimal.ln, "exp": Decimal.exp}, [], None
    cells = {name: row[name] for name in ("amount", "fee")}
    for line in policy.explanation(mc.Words()).formula:
        if gap := re.fullmatch(f"a missing “(.*)” counts as ({NUMBER})", line):
            if cells[gap[1]] is None or not exactly(cells[gap[1]]).is_finite():
                cells[gap[1]] = gap[2]
        elif " = " in line:
            name, _, formula = line.partition(" = ")
            formula, _, span = formula.replace(policy.score.in_words, "x").partition(", kept ")
            formula = formula.translate(str.maketrans("×÷−", "*/-", "“”"))
            formula = re.sub(r"\d+(\.\d+)?", r"D('\g<0>')", formula)
            given = {key: exactly(value) for key, value in cells.items() if key in formula}
            value = eval(formula, {**known, **given, "x": number})
            if span:
                low, high = map(Decimal, re.findall(NUMBER, span))
                value = min(max(value, low), high)
            known[name] = value
            gains += [value] * name.startswith("gain")
        elif least := re.search(f"(?:when gain ≥|is at least) ({NUMBER})", line):
            charge = Decimal(least[1])
    if charge is not None and gains[0] - max([0, *gains[1:]]) >= charge:
        return 1
    return 2 * (len(gains) == 2 and gains[1] >= 0)


def assert_cut_offs_are_the_rules(policy, words):
    """Either side of each stated score, at each stated size, the rule must do as the table says."""
    said, table = policy.explanation(words).parts[:2]
    held = {
        name: float(size.replace(",", ""))
        for name, size in re.findall(r"“(\w+)” at ([\d,.]*\d)", said)
    }
    outward = 1 if "upwards" in said else -1
    for size, *cells in table.rows:
        sizes = held | {table.head[0]: float(size.replace(",", ""))}
        for action, cell in enumerate(cells, 1):
            if found := re.fullmatch(f"from ({NUMBER})", cell):
                # Half a unit of the last figure that is shown, and a step of the table's ladder.
                unit = 10.0 ** (Decimal(found[1]).adjusted() - 1)
                near = float(found[1]) + outward * unit * np.linspace(-0.6, 0.6, 601)
                scores = np.array([policy.score.typed(score) for score in near])
                gains = policy.gains(scores, lambda m, s=sizes: np.full(601, s[policy.name_of(m)]))
                chosen = policy.chosen(gains) == action
                assert chosen.any() and not chosen[0], (said, size, cell)


def test_the_amount_is_one_measure_however_its_lines_name_it(fraud):
    costs = [mc.Cost("flagged", 3), mc.Cost("fn", 0, 1), mc.Cost("fp", 0, 0.3, column="amount")]
    policy = mc.evaluate(fraud, mc.Scenario(costs, rule="per_case")).recommended.policy
    assert_cut_offs_are_the_rules(policy, mc.Words())
    said, table = policy.explanation(mc.Words()).parts[:2]
    size, cell = table.rows[-1]
    score = float(cell.removeprefix("from "))
    frame = pd.DataFrame(
        {"score": [score * 0.9, score * 1.1], "amount": float(size.replace(",", ""))}
    )
    assert policy.apply(frame).tolist() == [False, True] and "shown with" not in said


def numbered(answers, policy):
    names = ["none", *policy.actions] if policy.actions else [False, True]
    return [names.index(answer) for answer in answers]


@pytest.mark.parametrize("name", WAYS)
def test_page_csv_words_python_record_check_and_segments_agree(rules, name):
    way = WAYS[name]
    table = way.table()
    frame, rows = table.to_pandas(), rows_as_read(table)
    for column in table.schema:
        if (
            pa.types.is_decimal(column.type) and "classes" not in name
        ):  # as read_sql and read_csv give them
            frame[column.name] = frame[column.name].astype(float)
    for report, point, choices in rules(name):
        policy, used = point.policy, report.predictions.kept["n"].to_numpy().astype(int)
        sentence, flagged = policy.sentence(report.words), choices > 0

        hits, alarms = (np.sum(flagged & (side == Y)) for side in (True, False))
        assert (point.tp, point.fp) == pytest.approx(
            np.multiply((hits, alarms), report.sweep.scales)
        )
        for number, acted in enumerate(point.actions or (), 1):
            assert acted.cases == np.sum(choices == number), sentence

        listed = pd.read_csv(io.BytesIO(flagged_cases(report, point)), dtype=str)
        from_csv = np.zeros(SIZE, int)
        from_csv[listed.n.astype(int)] = numbered(listed.action, policy) if policy.actions else 1
        assert from_csv.tolist() == choices.tolist(), sentence
        if report.has_score and not policy.score.source.minus:
            own = listed.get("score on the file's scale", listed.score)
            assert list(map(Decimal, own)) == [way.number(rows[int(n)]) for n in listed.n]

        if policy.rule == "per_case":
            said = [by_steps(policy, way.number(rows[n]), rows[n]) for n in used]
            assert said == choices[used].tolist(), policy.explanation(mc.Words()).formula
            if policy.typical:
                assert_cut_offs_are_the_rules(policy, report.words)
        elif policy.is_tuned:
            said = [by_sentence(sentence, policy, way.number(rows[n])) for n in used]
            assert said == choices[used].tolist(), sentence

        names = {"df": frame.copy()}
        exec(policy.python(), names)
        assert names["flagged"].tolist() == flagged.tolist(), policy.python()
        assert numbered(names["action" if policy.actions else "flagged"], policy) == [*choices]

        record = Record.from_json(make_record(report, point).to_json())
        assert record.policy == policy and record.policy.python() == policy.python()
        assert numbered(record.policy.apply(table.to_pandas()), policy) == choices.tolist()
        checked = check(record, report.predictions).to_dict()
        assert checked["reproduces"], checked["differences"]
        assert (checked["agreed"]["tp"], checked["agreed"]["fp"]) == (point.tp, point.fp)

        (groups,) = segment_groups(report.predictions)
        parts = [part.current for part in breakdown(report, groups, point).slices]
        for key in ("tp", "fp", "cost"):
            assert sum(getattr(part, key) for part in parts) == pytest.approx(getattr(point, key))


def run_in(database, name, rules, dialect):
    way = WAYS[name]
    if dialect not in way.unwritten:
        database.hold(way.table())
        for _, point, choices in rules(name):
            sql, values = query_of(point.policy, dialect)
            found = database.rows(f"SELECT {sql} FROM t ORDER BY n")
            assert [values.index(value) for (value,) in found] == choices.tolist(), (dialect, sql)


def run_without_dialect(database, name, rules):
    """It is right, asks which database, or is refused by the database. Counts the right ones."""
    way, right = WAYS[name], 0
    if database.dialect not in way.unwritten:
        database.hold(way.table())
        for _, point, choices in rules(name):
            with suppress(Question, *databases.ERRORS):
                sql, values = query_of(point.policy, None)
                found = database.rows(f"SELECT {sql} FROM t ORDER BY n")
                assert [values.index(value) for (value,) in found] == choices.tolist(), sql
                right += 1
    return right


@pytest.mark.parametrize("name", WAYS)
def test_sqlite_and_duckdb(rules, name):
    for database in databases.in_process():
        run_in(database, name, rules, database.dialect)
        run_without_dialect(database, name, rules)


def test_postgresql(rules, postgres):
    for name in WAYS:
        run_in(postgres, name, rules, "postgres")
    assert sum(run_without_dialect(postgres, name, rules) for name in WAYS) > 200


def test_mariadb(rules, mariadb):
    for name in WAYS:
        run_in(mariadb, name, rules, "mysql")
    assert sum(run_without_dialect(mariadb, name, rules) for name in WAYS) > 100


@pytest.mark.parametrize("positive", [0, 1])
def test_predicted_classes_in_any_type_of_column(postgres, mariadb, positive):
    said = [1, 0, 0, 1, 0, 1, 1]
    rows = mc.load(
        pd.DataFrame({"actual": [1, 0, 1, 1, 0, 0, 1], "predicted": said}), positive=str(positive)
    )
    policy, expected = mc.evaluate(rows).current.policy, said.count(positive)
    for database in (postgres, mariadb, *databases.in_process()):
        kinds = ["DECIMAL(5, 2)", "DECIMAL(38, 18)", "SMALLINT", "REAL", "BOOLEAN", "CHAR(3)"]
        for kind in kinds if database is not mariadb else [*kinds, "BIT(1)"]:
            cells = ", ".join(f"({bool(n) if kind == 'BOOLEAN' else n})" for n in said)
            database.cursor.execute("DROP TABLE IF EXISTS t")
            database.cursor.execute(f"CREATE TEMPORARY TABLE t (predicted {kind})")
            database.cursor.execute(f"INSERT INTO t VALUES {cells}")
            query = f"SELECT COUNT(*) FROM t WHERE {policy.sql(database.dialect)}"
            assert database.rows(query)[0][0] == expected, (database.dialect, kind)
    for places in (2, 18):
        cells = [Decimal(n).quantize(Decimal(10) ** -places) for n in said]
        assert policy.apply(pd.DataFrame({"predicted": cells})).sum() == expected


@pytest.mark.parametrize("name", ["a scorecard", "margins", "low probabilities"])
def test_sqlite_on_an_imported_csv_whose_columns_are_text(rules, name):
    sqlite, table = databases.in_process()[0], WAYS[name].table()
    texts = {
        column: table[column].cast(pa.string()).to_pylist() for column in ("s", "amount", "fee")
    }
    gaps = {column: [*cells, "", "NA"] for column, cells in texts.items()}
    sqlite.hold(pa.table({"n": range(SIZE + 2), **gaps}))
    for _, point, choices in rules(name):
        sql, values = query_of(point.policy, "sqlite")
        found = sqlite.rows(f"SELECT {sql} FROM t ORDER BY n")
        assert [values.index(value) for (value,) in found] == [*choices, 0, 0], sql


@pytest.mark.parametrize("name", WAYS)
def test_every_dialect_parses_or_says_why_not(rules, name):
    way = WAYS[name]
    each_kind = {
        (p.rule, p.policy.actions): p.policy for _, p, choices in rules(name) if any(choices)
    }
    for dialect in DIALECTS:
        for policy in each_kind.values():
            if dialect in way.unwritten and policy.rule != "column":
                with pytest.raises(InputError, match="cannot express this rule"):
                    policy.sql(dialect)
            else:
                sql = f"SELECT {query_of(policy, dialect)[0]} FROM t"
                (tree,) = sqlglot.parse(sql, DIALECTS[dialect].grammar)
                read = {column.name for column in tree.find_all(sqlglot.exp.Column)}
                assert getattr(policy, "column", policy.score.source.column) in read, sql


@pytest.fixture(scope="module")
def answering(tmp_path_factory):
    return cache(lambda name: answering_rules(name, tmp_path_factory.mktemp("way")))


def alike(answers):
    return [pytest.approx(own, rel=1e-12) if isinstance(own, float) else own for own in answers]


def with_gaps_as_none(answers):
    return [None if pd.isna(answer) else answer for answer in answers]


@pytest.mark.parametrize("name", ANSWERING)
def test_buffers_and_classes_agree_in_python_the_csv_and_the_report(answering, name):
    table, found = answering(name)
    for report, policy, right in found:
        names = {"df": table.to_pandas()}
        if "decimal" not in name:  # which `apply` converts first
            exec(policy.python(), names)
            assert with_gaps_as_none(names[policy.answer]) == alike(right)
        assert with_gaps_as_none(policy.apply(table)) == alike(right)
        if policy is not report.recommended.policy:
            continue
        listed = pd.read_csv(io.BytesIO(answers_csv(report)))
        answers = listed[policy.answer]
        assert listed.n.tolist() == [n for n, answer in enumerate(right) if answer is not None]
        assert answers.tolist() == alike([right[n] for n in listed.n])
        if policy.rule == "buffer":
            under, over = (line.each for line in report.scenario.costs)
            each = np.maximum((listed.actual - answers) * under, (answers - listed.actual) * over)
        else:
            prices = {(c.actual, c.predicted): c.each for c in report.scenario.class_costs}
            each = [prices[pair] for pair in zip(listed.actual, answers, strict=True)]
        assert report.recommended.cost == pytest.approx(sum(each))


@pytest.mark.parametrize("name", ANSWERING)
def test_buffers_and_classes_in_the_databases(answering, postgres, mariadb, name):
    table, found = answering(name)
    portable = 0
    for database in (postgres, mariadb, *databases.in_process()):
        database.hold(table)
        for _, policy, right in found:
            rows = database.rows(f"SELECT {policy.sql(database.dialect)} FROM t ORDER BY n")
            assert [value for (value,) in rows] == alike(right), database.dialect
            with suppress(Question, *databases.ERRORS):
                rows = database.rows(f"SELECT {policy.sql()} FROM t ORDER BY n")
                assert [value for (value,) in rows] == alike(right)
                portable += 1
    asks = name in ("an untidy name", "JSON objects", "odd labels", "many classes")
    assert portable == 0 if asks else portable >= 3 * len(found)


@pytest.mark.parametrize("name", ["plain", "an untidy name", "odd labels", "JSON objects"])
def test_buffers_and_classes_parse_in_every_dialect(answering, name):
    table, found = answering(name)
    for dialect, entry in DIALECTS.items():
        for _, policy, _ in found[-3:]:
            (tree,) = sqlglot.parse(f"SELECT {policy.sql(dialect)} FROM t", entry.grammar)
            read = {column.name for column in tree.find_all(sqlglot.exp.Column)}
            assert read - {"cell", "key", "value"} <= set(table.column_names[2:]) and read


@pytest.fixture(scope="module")
def referring(tmp_path_factory):
    return cache(lambda name: referring_rules(name, tmp_path_factory.mktemp("way")))


@pytest.mark.parametrize("name", REFERRING)
def test_referrals_agree_in_python_the_record_and_the_report(referring, name):
    table, found = referring(name)
    for report, point, right in found:
        record = Record.from_json(make_record(report, point).to_json())
        assert record.policy.apply(table).tolist() == right, point.policy.python()
        assert point.flagged == sum(right[GAPS:])
    assert {point.rule for _, point, _ in found} == {"none", "all", "threshold", "per_case"}


@pytest.mark.parametrize("name", REFERRING)
def test_referrals_in_the_databases(referring, postgres, mariadb, name):
    """The condition is true or false, and never NULL, so that NOT gives the cases to automate."""
    table, found = referring(name)
    portable = 0
    for database in (postgres, mariadb, *databases.in_process()):
        database.hold(table)
        for _, point, right in found:
            expected = [(int(refers), int(not refers)) for refers in right]
            query = "SELECT CASE WHEN {0} THEN 1 ELSE 0 END, CASE WHEN NOT ({0}) THEN 1 ELSE 0 END"
            query += " FROM t ORDER BY n"
            rows = database.rows(query.format(point.policy.sql(database.dialect)))
            assert list(map(tuple, rows)) == expected, database.dialect
            with suppress(Question, *databases.ERRORS):
                assert list(map(tuple, database.rows(query.format(point.policy.sql())))) == expected
                portable += point.rule == "threshold"
    assert portable == 0 if name == "JSON objects" else portable >= 3
    for dialect, entry in DIALECTS.items():
        for _, point, _ in found:
            sqlglot.parse_one(
                f"SELECT n FROM t WHERE {point.policy.sql(dialect)}", read=entry.grammar
            )


def test_those_are_all_the_kinds_of_rule(rules, answering):
    exported = [getattr(policies, name) for name in policies.__all__]
    every = {kind.rule for kind in exported if isinstance(kind, type) and hasattr(kind, "rule")}
    others = {policy.rule for name in ("plain", "columns") for _, policy, _ in answering(name)[1]}
    assert every == others | set(KINDS)
    found = [
        entry for name in ("plain", "a scorecard", "classes as numbers") for entry in rules(name)
    ]
    assert {point.rule for _, point, _ in found} == set(KINDS)
    with_both = Counter(point.rule for _, point, choices in found if set(choices) == {0, 1, 2})
    assert set(with_both) == {"bands", "per_case", "column"}
    weighed = [point.policy for _, point, _ in found if point.rule == "per_case"]
    for feature in ("curve", "budget_charge", "capacity_charge"):
        assert {bool(getattr(policy, feature)) for policy in weighed} == {True, False}
