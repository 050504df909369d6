"""Gives the site for a set-up. Each system is installed once, when it is first asked for."""

import tempfile
from contextlib import ExitStack
from pathlib import Path

from tests.rig.wordpress import wordpress

SYSTEMS = {"wordpress": wordpress}


class Sites(ExitStack):
    """A site has `url`, `setup`, `stories()`, `log` (a line for each request) and `authority` (a file, with TLS)."""

    def __init__(self):
        super().__init__()
        self._running = {}

    def get(self, setup):
        if setup.system not in self._running:
            folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix=f"rig-{setup.system}-")))
            self._running[setup.system] = self.enter_context(SYSTEMS[setup.system](folder))
        site = self._running[setup.system]
        site.use(setup)
        return site
