import pytest

from tests.faults import harness
from tests.faults.faults import FAULTS, impossible


@pytest.mark.timeout(1800)
async def test_every_kind_of_fault_once(data_dir):
    kinds = tuple(kind for kind in FAULTS if kind != "a partition")
    plan = harness.Plan(turns=1000, faults=len(kinds), at_once=4, stuck_seconds=0.5, kinds=kinds)
    figures = await harness.run(data_dir, plan)

    assert figures.resumed.keys() == set(kinds)
    assert figures.erasures
    assert figures.turns >= 1000


@pytest.mark.timeout(600)
async def test_a_partition_between_roles(data_dir):
    if why := impossible().get("a partition"):
        pytest.skip(why)
    plan = harness.Plan(turns=200, faults=1, local_model=False, kinds=("a partition",))

    assert (await harness.run(data_dir, plan)).resumed["a partition"]
