"""Gives the site for a set-up. Each system is installed once, when it is first asked for."""

import shutil
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from tests.rig import mariadb
from tests.rig.hugo import Hugo
from tests.rig.pelican import Pelican
from tests.rig.setups import BLOCK, CLASSIC
from tests.rig.wordpress import CORE, wordpress

SYSTEMS = {"wordpress": wordpress, "hugo": partial(Hugo.served, tls=True), "pelican": Pelican.served}


def missing_software(systems=SYSTEMS):
    """The Debian packages that these systems need, and that are not installed."""
    themes = CORE / "wp-content" / "themes"
    found = {
        "wordpress": {
            "wordpress": CORE.exists(),
            **{f"wordpress-theme-{name}": (themes / name).exists() for name in (CLASSIC, BLOCK)},
            "mariadb-server": mariadb.SERVER,
            "php-cli": shutil.which("php"),
        },
        "hugo": {name: shutil.which(name) for name in ("hugo", "openssl")},
        "pelican": {"pelican": shutil.which("pelican")},
    }
    return [name for system in systems for name, is_there in found[system].items() if not is_there]


class Sites(ExitStack):
    """A site has `url`, `setup`, `stories()`, `log` (a line for each request) and `authority` (a file, with TLS)."""

    def __init__(self):
        super().__init__()
        self._running = {}

    def get(self, setup):
        if setup.system not in self._running:
            if missing := missing_software([setup.system]):
                raise RuntimeError(f"The set-up {setup.name} needs these Debian packages: {' '.join(missing)}")
            folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix=f"rig-{setup.system}-")))
            self._running[setup.system] = self.enter_context(SYSTEMS[setup.system](folder))
        site = self._running[setup.system]
        site.use(setup)
        return site
