import pytest
import sqlalchemy as sa

from tests.exports import databases
from tests.support import PASSWORD


@pytest.fixture(scope="session")
def mariadb_url():
    with databases.mariadb() as server:
        server.cursor.execute(f"CREATE USER analyst@localhost IDENTIFIED BY '{PASSWORD}'")
        server.cursor.execute("GRANT ALL ON desk.* TO analyst@localhost")
        socket = server.cursor.connection.unix_socket
        yield f"mariadb+pymysql://analyst:{PASSWORD}@localhost/desk?unix_socket={socket}"


@pytest.fixture
def url(request, tmp_path):
    """DuckDB, unless the test names a database."""
    kind = getattr(request, "param", "duckdb")
    if kind in ("postgres", "mariadb"):
        return request.getfixturevalue(f"{kind}_url")
    return f"{kind}:///{tmp_path}/warehouse.db"


@pytest.fixture
def execute(url):
    """Runs a statement with the right to write, and gives its rows."""

    def run(statement):
        with sa.create_engine(url, poolclass=sa.NullPool).begin() as db:
            result = db.exec_driver_sql(statement, execution_options={"no_parameters": True})
            return result.fetchall() if result.returns_rows else None

    return run


@pytest.fixture
def hold(url, execute, tmp_path):
    """Puts a frame in the table `t`. `types` are SQLAlchemy's, by column."""

    def put(frame, **types):
        execute("DROP TABLE IF EXISTS t")
        if url.startswith("duckdb"):
            frame.to_parquet(path := tmp_path / "rows.parquet")
            execute(f"CREATE TABLE t AS SELECT * FROM '{path}'")
            for name, kind in types.items():
                execute(f'ALTER TABLE t ALTER "{name}" TYPE {kind}')
        else:
            engine = sa.create_engine(url, poolclass=sa.NullPool)
            frame.to_sql("t", engine, index=False, dtype=types or None)

    return put
