"""How likely an address is to be a story's."""

import re


def rank_parts(url: str, text: str = "") -> dict[str, float]:
    path = url.partition("//")[2].partition("/")[2]
    return {"slug": 0.6 * (path.count("-") >= 3), "id": 0.6 * bool(re.search(r"\d{5}", path))}


def rank_url(url: str, text: str = "") -> float:
    return min(1.0, sum(rank_parts(url, text).values()))
