import pytest

import metrics_core as mc
from metrics_core.store import Store, Visit
from tests.support import FRAUD_COSTS


def pytest_generate_tests(metafunc):
    """A test or module marked `on_both` runs on PostgreSQL too."""
    if metafunc.definition.get_closest_marker("on_both") and "location" in metafunc.fixturenames:
        metafunc.parametrize("location", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def location(request, home, monkeypatch):
    if getattr(request, "param", "sqlite") == "sqlite":
        return home
    url = request.getfixturevalue("postgres_url")
    monkeypatch.setenv("THRESHOLD_DESK_STORE", url)
    return url


@pytest.fixture
def store(location):
    return Store(location)


@pytest.fixture
def project(store, fraud):
    created = store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS), "How many?")
    return store.set_shared(created.id, True)


@pytest.fixture
def visitor(store, project):
    return lambda secret: Visit(store, project.link, secret)
