"""The public lists of outlets: where they are, and fetching them whole and unaltered."""

import time
import zlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from hashlib import sha256
from http.client import HTTPException
from pathlib import Path
from urllib.request import HTTPSHandler, OpenerDirector, Request, build_opener

from newsfinder import trust
from newsfinder.settings import USER_AGENT
from newsfinder.userfiles import write_atomically

SILENCE_SECONDS = 8
DEADLINE_SECONDS = 45


@dataclass(frozen=True, slots=True)
class PublicList:
    name: str
    title: str
    url: str
    sha256: str
    size: int

    def path_in(self, folder: Path) -> Path:
        return folder / self.url.rpartition("/")[2]


# Each is MIT-licensed, and credited in docs/stations.md.
LISTS = (
    PublicList(
        "main",
        "3DLNews2",
        "https://raw.githubusercontent.com/wm-newslab/3DLNews2/a3f86522e4d342dbe59a05ac00edd0fc5f59dd51"
        "/resources/usa_2016_2024_pu5e.json.gz",
        "4bf5df697b69be043cacfbe2ca3ead3e3a76a0ba9a9472213404ab8cef1532e1",
        779_241,
    ),
    PublicList(
        "towns",
        "Local Memory Project",
        "https://raw.githubusercontent.com/harvard-lil/local-memory/75b201e6fb71219eb97286fbe9cea77f4671b4bb"
        "/LocalMemoryProject/Sources/USA/usa.json",
        "501efc9e2f1f4f50e38ef3b72a11d9aa16226de1a12baf18b18b3a3b4a603788",
        4_009_040,
    ),
    PublicList(
        "owners",
        "Local News Dataset",
        "https://raw.githubusercontent.com/willyd332/LocalNewsDataset/46fcb5de0e3c1325dfd71d0c8a26fd95e81acbb3"
        "/data_2023/local_news_dataset_2023.csv",
        "28ad989b0483484521b9a1a20c8ea392c15900a5d6f23e747187d0bba0fe984d",
        1_109_089,
    ),
)


def kept(folder: Path) -> dict[str, bytes]:
    """The lists that lie in `folder` intact, by name."""
    found = {}
    for source in LISTS:
        with suppress(OSError):
            if sha256(data := source.path_in(folder).read_bytes()).hexdigest() == source.sha256:
                found[source.name] = data
    return found


def fetch(sources: Sequence[PublicList], folder: Path) -> tuple[dict[str, bytes], str]:
    """The lists that came, by name, which are also kept in `folder`; and which did not come and why, or ""."""
    opener = build_opener(HTTPSHandler(context=trust.context()))
    with ThreadPoolExecutor() as pool:
        attempts = [(source, pool.submit(_download, opener, source)) for source in sources]
    found: dict[str, bytes] = {}
    causes: dict[str, list[str]] = {}
    folder.mkdir(exist_ok=True)
    for source, attempt in attempts:
        try:
            found[source.name] = attempt.result()
        except (OSError, HTTPException, ValueError, zlib.error) as error:
            cause = getattr(error, "reason", error)
            causes.setdefault(getattr(cause, "strerror", None) or str(cause)[:100], []).append(source.title)
            continue
        with write_atomically(source.path_in(folder)) as file:
            file.write(found[source.name])
    return found, " or ".join(f"{', '.join(titles)} ({cause})" for cause, titles in causes.items())


def _download(opener: OpenerDirector, source: PublicList) -> bytes:
    encoding = "identity" if source.url.endswith(".gz") else "gzip"
    request = Request(source.url, headers={"User-Agent": USER_AGENT, "Accept-Encoding": encoding})
    deadline, body = time.monotonic() + DEADLINE_SECONDS, bytearray()
    with opener.open(request, timeout=SILENCE_SECONDS) as response:
        while len(body) <= source.size and (chunk := response.read1(2**16)):
            body += chunk
            if time.monotonic() > deadline:
                raise TimeoutError("too slow")
    data = bytes(body)
    if response.headers["Content-Encoding"] == encoding == "gzip":
        data = zlib.decompressobj(zlib.MAX_WBITS | 16).decompress(data, source.size + 1)
    if sha256(data).hexdigest() != source.sha256:
        raise ValueError("wrong SHA-256 checksum")
    return data
