"""What only a database server can do: be shared, drop a connection, and be down."""

import traceback

import psycopg
import pytest

import metrics_core as mc
from metrics_core.scenario import Proposal
from metrics_core.store import Store, StoreError, Visit, projects
from metrics_core.store.postgresql import PostgresDatabase
from tests.support import PASSWORD


@pytest.fixture
def location(postgres_url):
    assert PASSWORD in postgres_url
    return postgres_url


def another_server(url):
    """A store that shares nothing in memory with any other."""
    store = Store(url)
    store.database = PostgresDatabase(url)
    return store


def drop_connections(server, url):
    name = url.partition("@/")[2].partition("?")[0]
    query = "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s"
    server.execute(query, [name])
    return name


def assert_hides_the_password(error):
    assert PASSWORD not in "".join(traceback.format_exception(error.value))


def test_two_servers_serve_one_meeting(store, project, location, fraud, home):
    other = another_server(location)
    here, there = (Visit(own, project.link, "a") for own in (store, other))
    assert here.read().proposals == ()
    there.propose(Proposal("Finance"))
    assert here.read().name_of(here.owner) == "Finance"
    assert other.predictions(project).amount.tolist() == fraud.amount.tolist()
    assert other.database.key() == store.database.key()
    assert not home.exists()


def test_a_dropped_connection_loses_only_the_unfinished_change(
    store, project, location, postgres_server
):
    with (
        pytest.raises(StoreError, match="may not have been saved") as error,
        store.database.transaction(write=True) as db,
    ):
        projects.touch(db, project.id, name="Half done")
        drop_connections(postgres_server, location)
    assert_hides_the_password(error)
    assert store.project(project.id) == project
    drop_connections(postgres_server, location)  # an idle one goes unnoticed
    assert store.project(project.id) == project


def test_a_database_that_is_down_says_so_and_recovers(store, project, location, postgres_server):
    name = drop_connections(postgres_server, location)
    postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
    for action in (store.all_projects, another_server(location).database.key):
        with pytest.raises(StoreError, match="cannot be reached") as error:
            action()
        assert_hides_the_password(error)
    postgres_server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
    assert store.all_projects() == [project]


def test_another_programs_tables_are_left_alone(store, location):
    with psycopg.connect(location.replace("+psycopg", ""), autocommit=True) as theirs:
        theirs.execute("CREATE TABLE projects (x INTEGER)")
        with pytest.raises(StoreError, match="already has tables"):
            store.create("New", mc.from_counts(tp=1, fp=1, fn=1, tn=1), mc.Scenario())
        tables = theirs.execute("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        assert tables.fetchall() == [("projects",)]


@pytest.mark.parametrize(
    "url", [PASSWORD, f"mysql://desk:{PASSWORD}@/desk", f"postgresql://desk@db:{PASSWORD}/desk"]
)
def test_a_bad_url_is_named_and_not_quoted(cli, monkeypatch, tmp_path, url):
    monkeypatch.setenv("THRESHOLD_DESK_STORE", url)
    run = cli("backup", tmp_path / "copy")
    assert (run.status, "is not a PostgreSQL URL" in run.err, PASSWORD in run.err) == (
        2,
        True,
        False,
    )
