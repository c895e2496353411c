import pytest

import metrics_core as mc
from metrics_core.store import Store, Visit
from tests.support import FRAUD_COSTS


@pytest.fixture
def store(home):
    return Store(home)


@pytest.fixture
def project(store, fraud):
    created = store.create("Fraud", fraud, mc.Scenario(FRAUD_COSTS), "How many?")
    return store.set_shared(created.id, True)


@pytest.fixture
def visitor(store, project):
    return lambda secret: Visit(store, project.link, secret)
