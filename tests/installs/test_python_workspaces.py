"""What uv or Poetry installs from a whole checkout is what a Function of it gets.

Set PYTHON_SEEDS to a range, such as 0:500, to try other repositories than the usual few.
"""

import os

import pytest

from tests.installs.python_installs import Checkout, Indexes, ManagerFailed, packages_in
from tests.installs.python_workspaces import PoetryRepository, RequirementsRepository, UvRepository

SEEDS = {UvRepository: range(12), RequirementsRepository: range(3), PoetryRepository: range(2)}
if asked := os.environ.get("PYTHON_SEEDS"):
    SEEDS = dict.fromkeys(SEEDS, range(*map(int, asked.split(":"))))


@pytest.fixture(scope="module")
def indexes():
    with Indexes() as started:
        yield started


@pytest.mark.parametrize(("kind", "seed"), [(kind, n) for kind in SEEDS for n in SEEDS[kind]])
def test_a_function_gets_what_its_manager_installs(tmp_path, indexes, kind, seed):
    repository = kind(seed)
    checkout = Checkout(tmp_path, indexes, repository.files, repository.folder)
    try:
        if repository.is_locked:
            checkout.lock(repository.manager)
        expected = checkout.by_its_manager(repository.manager)
    except ManagerFailed as error:
        if not asked:
            raise
        pytest.skip(f"its own manager refuses it: {str(error)[-300:]}")
    for path, (old, new) in repository.later.items():
        checkout.write({path: (checkout.root / path).read_text().replace(old, new)})

    assert packages_in(checkout.install()) == expected
    if not repository.is_locked:
        with indexes.later():
            assert packages_in(checkout.install("again")) == expected
