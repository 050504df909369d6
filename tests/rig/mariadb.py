"""A MariaDB server of our own: one folder, one socket, no network and no system configuration."""

import getpass
import os
import shutil
import signal
from contextlib import contextmanager

from tests.rig.processes import output_of, server

SERVER = shutil.which("mariadbd", path=os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"]))


@contextmanager
def mariadb(folder, stop=signal.SIGKILL):
    """Yields the path of its socket. With `stop=SIGTERM` its data is whole afterwards."""
    socket = str(folder / "mariadb.sock")
    options = [
        "--no-defaults",
        f"--datadir={folder / 'database'}",
        f"--tmpdir={folder}",
        "--innodb-log-file-size=8M",
        "--innodb-buffer-pool-size=64M",
        "--innodb-flush-log-at-trx-commit=0",
        "--debug-no-sync",
    ]
    if not (folder / "database").exists():
        output_of("mariadb-install-db", *options, "--skip-test-db", "--skip-name-resolve")
    command = [SERVER, *options, f"--user={getpass.getuser()}", f"--socket={socket}"]
    with server([*command, "--skip-networking", "--skip-grant-tables"], socket, folder / "mariadb.log", stop=stop):
        yield socket
