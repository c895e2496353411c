"""Real databases for exported SQL. The servers are private: no port, and a throwaway folder."""

import json
import math
import os
import shutil
import sqlite3
import subprocess
import tempfile
import time
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path

import duckdb
import psycopg
import pyarrow as pa
import pymysql
import pytest

ERRORS = (sqlite3.Error, duckdb.Error, psycopg.Error, pymysql.Error)
_TYPES = {"double": "DOUBLE PRECISION", "int64": "BIGINT", "int16": "SMALLINT", "bool": "BOOLEAN"}


class Database:
    """Holds one table, `t`, in the column types that its Arrow types suggest."""

    quote, mark, single = '"', "%s", "REAL"

    def __init__(self, connection):
        self.cursor = connection.cursor()

    def type_of(self, kind):
        if pa.types.is_decimal(kind):
            return f"DECIMAL({kind.precision}, {kind.scale})"
        return self.single if kind == pa.float32() else _TYPES.get(str(kind), "TEXT")

    def cell(self, value):
        return json.dumps(value) if isinstance(value, list | dict) else value

    def hold(self, table):
        q = self.quote
        columns = [f"{q}{f.name.replace(q, q + q)}{q} {self.type_of(f.type)}" for f in table.schema]
        self.cursor.execute("DROP TABLE IF EXISTS t")
        self.cursor.execute(f"CREATE TEMPORARY TABLE t ({', '.join(columns)})")
        rows = [[self.cell(value) for value in row.values()] for row in table.to_pylist()]
        marks = ", ".join([self.mark] * len(columns))
        self.cursor.executemany(f"INSERT INTO t VALUES ({marks})", rows)

    def rows(self, query):
        self.cursor.execute(query)
        return self.cursor.fetchall()


class Postgres(Database):
    dialect = "postgres"

    def type_of(self, kind):
        if pa.types.is_list(kind):
            return "pair[]" if pa.types.is_struct(kind.value_type) else "DOUBLE PRECISION[]"
        return super().type_of(kind)

    def cell(self, value):
        if isinstance(value, list) and isinstance(value[0], dict):
            return "{" + ",".join('"({},{})"'.format(*pair.values()) for pair in value) + "}"
        return value


class MariaDb(Database):
    dialect, quote, single = "mysql", "`", "FLOAT"

    def cell(self, value):  # it has neither NaN nor infinity
        is_odd = isinstance(value, float) and not math.isfinite(value)
        return None if is_odd else super().cell(value)


class Sqlite(Database):
    dialect, mark = "sqlite", "?"

    def cell(self, value):
        return float(value) if isinstance(value, Decimal) else super().cell(value)


class DuckDb(Database):
    dialect = "duckdb"

    def hold(self, table):
        self.cursor.register("given", table)
        self.cursor.execute("CREATE OR REPLACE TABLE t AS SELECT * FROM given")


def in_process():
    duck = duckdb.connect(config={"autoinstall_known_extensions": False})
    return [Sqlite(sqlite3.connect(":memory:")), DuckDb(duck)]


def _program(name, package, folders):
    found = shutil.which(name, path=os.pathsep.join([*map(str, folders), os.environ["PATH"]]))
    if found is None:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"SQL NOT RUN IN A REAL SERVER: install {package}")
    return found


@contextmanager
def _serving(prepare, serve, connect, user=None):
    """The folder has a short path, since that of a socket may not pass 100 bytes."""
    with tempfile.TemporaryDirectory(prefix="desk-") as folder:
        if user:
            shutil.chown(folder, user)
        log = Path(folder, "log")
        with log.open("w") as file:
            quietly = {"stdout": file, "stderr": file, "cwd": folder, "user": user}
            assert not subprocess.run(prepare(folder), **quietly).returncode, log.read_text()
            server = subprocess.Popen(serve(folder), **quietly)
        try:
            deadline = time.monotonic() + 90
            while True:
                try:
                    connection = connect(folder)
                    break
                except (psycopg.OperationalError, pymysql.OperationalError):
                    assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                    time.sleep(0.05)
            with connection:
                yield connection
        finally:
            server.terminate()
            server.wait()


@contextmanager
def postgres():
    initdb = _program("initdb", "postgresql", Path("/usr/lib/postgresql").glob("*/bin"))
    server = Path(initdb).resolve().with_name("postgres")
    with _serving(
        lambda at: [initdb, f"{at}/data", "-N", "-Udesk", "-Atrust", "-EUTF8", "--locale=C.UTF-8"],
        lambda at: [server, "-D", f"{at}/data", "-F", "-k", at, "-c", "listen_addresses="],
        lambda at: psycopg.connect(host=at, user="desk", dbname="postgres", autocommit=True),
        user="nobody" if os.geteuid() == 0 else None,  # it refuses to run as root
    ) as connection:
        connection.execute("CREATE TYPE pair AS (label TEXT, prob DOUBLE PRECISION)")
        yield Postgres(connection)


@contextmanager
def mariadb():
    names = ("mariadb-install-db", "mariadbd")
    install, server = (_program(name, "mariadb-server", ["/usr/sbin"]) for name in names)

    def options(at):
        return ["--no-defaults", f"--datadir={at}/data", "--innodb-log-file-size=4M"]

    with _serving(
        lambda at: [install, *options(at), "--auth-root-authentication-method=normal"],
        lambda at: [server, *options(at), "--skip-networking", f"--socket={at}/socket"],
        lambda at: pymysql.connect(unix_socket=f"{at}/socket", user="root", autocommit=True),
        user="nobody" if os.geteuid() == 0 else None,
    ) as connection:
        connection.query("CREATE DATABASE desk CHARACTER SET utf8mb4")
        connection.select_db("desk")
        yield MariaDb(connection)
