import json

import pytest

from newsfinder import extract

URL = "https://www.bugle.test/news/harbor-board-votes-to-dredge-the-north-channel/"
TITLE = "Harbor board votes to dredge the north channel"
PARAGRAPHS = [
    "The harbor board voted on Tuesday to dredge the north channel, ending two years of argument over who would pay.",
    "Silt has cut the depth at low tide to six feet, and three fishing boats have run aground there since the spring.",
    "“We cannot wait for another season,” said Lena Ortiz, who chairs the board and has fished the bay for decades.",
    "The work is expected to take nine weeks, and the channel will stay open to small craft on most of those days.",
    "A state grant covers half of the cost, while the rest will come from mooring fees that rise again in January.",
    "Opponents said that the spoil could smother the eelgrass beds, and they have thirty days to file an appeal.",
    "The board will choose a contractor at its next meeting, which is to be held in the old cannery on the pier.",
]


class Story:
    """One made-up story, to be set in whatever markup a test is about."""

    url, title, paragraphs = URL, TITLE, PARAGRAPHS
    text = "\n\n".join(PARAGRAPHS)

    @staticmethod
    def p(start=0, end=None):
        return "".join(f"<p>{paragraph}</p>" for paragraph in PARAGRAPHS[start:end])

    def html(self, body=None, *, head="", ld=None, top="", main=None, before="", after="", root='lang="en"', page=""):
        """`top` stands under the headline, `body` in place of the text, and `main` in place of all three."""
        if ld is not None:
            data = ld if isinstance(ld, str) else json.dumps({"@type": "NewsArticle"} | ld)
            head += f'<script type="application/ld+json">{data}</script>'
        if main is None:
            main = f"<article><h1>{TITLE}</h1>{top}<div>{self.p() if body is None else body}</div></article>"
        head += "" if "<title>" in head else f"<title>{TITLE} | The Bugle</title>"
        menu = '<nav><a href="/">Home</a> <a href="/news/">News</a></nav>'
        return f"<!doctype html><html {root}><head>{head}</head><body {page}>{menu}{before}{main}{after}</body></html>"

    def read(self, body=None, *, url=URL, **parts):
        return extract(self.html(body, **parts), url)


@pytest.fixture(scope="session")
def story():
    return Story()
