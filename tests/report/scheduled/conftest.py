import shutil

import pytest

from report.commands.refresh import refresh
from tests.report.scheduled.support import Site


@pytest.fixture(scope="session")
def _first_run(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("site"))
    site.configure()
    site.export(0)
    assert refresh(site.config, jobs=1) == 0
    return site.folder


@pytest.fixture
def site(_first_run, tmp_path):
    """A folder in which one report has been refreshed once."""
    return Site(shutil.copytree(_first_run, tmp_path / "site", symlinks=True))
