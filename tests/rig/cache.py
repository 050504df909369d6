"""Keeps a filled site under the temporary folder, so that a second start is quick."""

import getpass
import hashlib
import shutil
import tempfile
import time
from pathlib import Path

from filelock import FileLock

CACHE = Path(tempfile.gettempdir()) / f"newsfinder-rig-{getpass.getuser()}"
FILLED_FROM = ["posts.py", "prose.py", "wordpress.py", "php/install.php", "php/fill.php"]
KEEP_SECONDS = 2 * 3600  # after four hours the oldest of the two days' stories leaves that window


def copy_of_filled(name, fill, folder):
    """Copies into `folder` what `fill(folder)` makes."""
    recipe = hashlib.sha256(b"".join((Path(__file__).parent / each).read_bytes() for each in FILLED_FROM))
    filled = CACHE / f"{name}-{recipe.hexdigest()[:12]}"
    CACHE.mkdir(mode=0o700, exist_ok=True)
    with FileLock(CACHE / "lock"):
        for each in CACHE.glob(f"{name}-*"):
            if time.time() - each.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(each)
        if not filled.exists():
            with tempfile.TemporaryDirectory(dir=CACHE) as unfinished:
                (site := Path(unfinished) / "site").mkdir()
                fill(site)
                site.rename(filled)
        shutil.copytree(filled, folder, symlinks=True, dirs_exist_ok=True)
