"""The certificate authorities that every client trusts: certifi's, the system's, SSL_CERT_FILE and SSL_CERT_DIR."""

import logging
import os
import re
import ssl
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import certifi

_CERTIFICATE = re.compile(r"-----BEGIN CERTIFICATE-----[\sA-Za-z0-9+/=]+-----END CERTIFICATE-----")
_HASHED_NAME = "????????.[0-9]"  # the only files that OpenSSL reads in a folder of authorities

logger = logging.getLogger(__name__)


def authorities() -> tuple[str, ...]:
    """Each authority's certificate, in PEM form."""
    return _authorities(os.environ.get("SSL_CERT_FILE", ""), os.environ.get("SSL_CERT_DIR", ""))


def context() -> ssl.SSLContext:
    """For clients of the standard library."""
    return ssl.create_default_context(cadata="".join(authorities()))


@contextmanager
def bundle() -> Iterator[str]:
    """The path of a file of all the authorities, for clients that take nothing else."""
    with TemporaryDirectory(prefix="newsfinder-") as folder:
        path = Path(folder, "authorities.pem")
        path.write_text("".join(authorities()), "ascii")
        yield str(path)


@cache
def _authorities(own_file: str, own_folders: str) -> tuple[str, ...]:
    system = ssl.get_default_verify_paths()
    files = [Path(certifi.where()), Path(system.openssl_cafile)]
    for folder in filter(None, [system.openssl_capath, *own_folders.split(os.pathsep)]):
        files += Path(folder).glob(_HASHED_NAME)
    if own_file:
        try:
            ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT).load_verify_locations(own_file)
            files.append(Path(own_file))
        except OSError as error:
            cause = "it is not a file of PEM certificates" if isinstance(error, ssl.SSLError) else error.strerror
            logger.warning("SSL_CERT_FILE names %s, which was not used: %s", own_file, cause)
    found = []
    for path in files:
        with suppress(OSError):
            found += _CERTIFICATE.findall(path.read_text("latin-1"))
    if sys.platform == "win32":
        found += map(ssl.DER_cert_to_PEM_cert, ssl.create_default_context().get_ca_certs(binary_form=True))
    return tuple(f"{pem.strip()}\n" for pem in dict.fromkeys(found))
