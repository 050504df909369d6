import os
from pathlib import Path

import pytest

from tests.rig.reader import Reader
from tests.rig.setups import SETUPS
from tests.rig.sites import Sites, missing_software


def pytest_collection_modifyitems(items):
    if os.environ.get("REAL_SITES"):
        return
    missing = missing_software()
    reason = "`make test-real` runs the real sites" + (f"; they need {', '.join(missing)}" if missing else "")
    for item in items:
        if "sites" in item.fixturenames and item.path.is_relative_to(Path(__file__).parent):
            item.add_marker(pytest.mark.skip(reason=reason))


@pytest.fixture(scope="session")
def sites():
    with Sites() as running:
        yield running


@pytest.fixture
def site(sites, setup):
    """The site in the set-up that the test's parameter `setup` names."""
    return sites.get(SETUPS[setup])


@pytest.fixture
def reader(site, tmp_path):
    """A user of that site, with an empty store."""
    return Reader(site, tmp_path)
