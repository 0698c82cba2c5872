from dataclasses import replace

import pytest

from newsdesk.settings.params import read_params
from newsdesk.sweep.search import Plan, search
from newsdesk.sweep.space import Space, default_dimensions
from newsdesk.sweep.workers import local_workers
from newsdesk.training.data import load_data


@pytest.fixture(scope="session")
def variant(tickets):
    return read_params(tickets.root / "params.yaml").models["ngrams"]


@pytest.fixture(scope="session")
def data(tickets, variant):
    return load_data(tickets.root / "data/features" / variant.features)


@pytest.fixture(scope="session")
def plan(variant, data):
    return Plan(Space(variant, default_dimensions(variant, len(data.train.targets))), 40)


@pytest.fixture(scope="session")
def search_locally(plan, data):
    def run(jobs=2, kept=(), on_trial=lambda _: None, **changes):
        with local_workers(data, jobs) as workers:
            return search(replace(plan, **changes), data, workers, list(kept), on_trial)

    return run


@pytest.fixture(scope="session")
def unbroken(search_locally):
    """The trials of `plan`, run one at a time with no interruption."""
    return search_locally(jobs=1)
