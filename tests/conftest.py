import json
import secrets
from types import SimpleNamespace

import pytest

import metrics_core as mc
from tests.support import FRAUD, PASSWORD


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test touches the real folder of saved projects."""
    monkeypatch.setenv("THRESHOLD_DESK_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("THRESHOLD_DESK_STORE", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def fraud():
    return mc.load(FRAUD, actual="is_fraud", score="score", amount="amount")


@pytest.fixture
def cli(capsys):
    """Run a command in this process: .status, .out, .err and .json()."""
    from metrics_core.cli import main

    def refuse(constant):
        raise AssertionError(f"{constant} is not strict JSON")

    def run(*args):
        status = main([str(arg) for arg in args])
        out, err = capsys.readouterr()
        parse = lambda: json.loads(out, parse_constant=refuse)  # noqa: E731
        return SimpleNamespace(status=status, out=out, err=err, json=parse)

    return run


@pytest.fixture(scope="session")
def postgres_server():
    from tests.exports.databases import postgres

    with postgres() as server:
        yield server.cursor.connection


@pytest.fixture
def postgres_url(postgres_server):
    """An empty database of this test's own."""
    name = f"desk_{secrets.token_hex(6)}"
    postgres_server.execute(f"CREATE DATABASE {name}")
    yield f"postgresql+psycopg://desk:{PASSWORD}@/{name}?host={postgres_server.info.host}"
    postgres_server.execute(f"DROP DATABASE {name} WITH (FORCE)")
