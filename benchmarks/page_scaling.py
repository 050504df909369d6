"""CPU of `extract` on made-up pages of one size and of ten times that size, and to refuse pages past the limits."""

import time

from newsfinder import extract, limits

URL = "https://www.example.com/news/board-votes-to-dredge-the-channel/"
SENTENCE = "The harbor board voted on Tuesday to dredge the north channel, ending two years of argument. "
SHAPES = {
    "paragraphs": f"<p>{SENTENCE}</p>",
    "one long paragraph": SENTENCE,
    "lines with <br>": f"{SENTENCE}<br>",
    "boxes of paragraphs": f'<div class="part"><p>{SENTENCE}</p><p>{SENTENCE}</p></div>',
    "teasers": f'<article><h3><a href="/x">{SENTENCE}</a></h3><p>{SENTENCE}</p></article>',
    "live updates": f"<article><time>7:05</time><h3>Update</h3><p>{SENTENCE}</p></article>",
    "table rows": "<table><tr><td>North</td><td>6 ft</td></tr></table>",
    "bylines and dates": '<div class="author">By Dana Reyes <time datetime="x">March 3</time></div>',
    "JSON-LD blocks": '<script type="application/ld+json">{"@type": "Article", "@id": "a"}</script>',
}
PAST_A_LIMIT = {"too large": b" " * (limits.PAGE_BYTES + 1), "too deep": b"<div>" * 3_000_000}


def cpu_ms(html: bytes | str) -> float:
    """The least of three runs."""
    times = []
    for _ in range(3):
        began = time.process_time()
        try:
            extract(html, URL)
        except ValueError:
            if html not in PAST_A_LIMIT.values():
                raise
        times.append(1000 * (time.process_time() - began))
    return min(times)


if __name__ == "__main__":
    for name, piece in SHAPES.items():
        small, large = (cpu_ms(f"<h1>Board votes to dredge</h1><div>{piece * n}</div>") for n in (5_000, 50_000))
        print(f"{name:22} {small:7.0f} ms {large:7.0f} ms   x{large / small:.1f}")
    for name, html in PAST_A_LIMIT.items():
        print(f"{name:22} refused in {cpu_ms(html):.0f} ms")
