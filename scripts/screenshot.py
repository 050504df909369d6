"""Takes docs/screenshot.png: the front page over made-up stories. Run as `python -m scripts.screenshot`."""

import os
import tempfile
from pathlib import Path
from random import Random
from zoneinfo import ZoneInfo

from newsfinder.store import Store
from newsfinder.web.site import Site
from tests.web import town
from tests.web.browsing import chromium, served

# For each picture: the sky, three ridges from far to near, and what stands before them.
SCENES = {
    "bridge": (
        "#f6d9ae #d9a68a #8f7f8c #4f5f73",
        '<path d="M0 150h300v50H0z" fill="#7fa6b5"/><g fill="none" stroke="#2b3140">'
        '<path stroke-width="4" d="M0 142h300"/>'
        '<path stroke-width="3" d="M40 165Q150 25 260 165"/>'
        '<path d="M90 116v26m30-42v42m30-47v47m30-42v42m30-26v26"/></g>',
    ),
    "snow": ("#9db7cf #c9d8e6 #e3ecf3 #fafcfd", '<path d="M120 200q60-35 40-62l6-1q40 30 24 63z" fill="#66717f"/>'),
    "houses": (
        "#dbe9ec #aec4bd #86a595 #5f8168",
        "".join(
            f'<path d="M{x} 180v-40l24-22 24 22v40z" fill="{fill}"/><path d="M{x + 17} 143h14v16h-14z" fill="#fdf3d8"/>'
            for x, fill in ((45, "#b5543c"), (100, "#e0b458"), (155, "#40607d"), (210, "#b5543c"))
        ),
    ),
    "fields": ("#e9f0d2 #b9cf9a #8fb26b #5d8c4a", ""),
    "hills": ("#f3e3c8 #d8b98a #b08d5b #755c3c", ""),
}


def picture(name):
    (sky, *ridges), front = SCENES[name][0].split(), SCENES[name][1]
    rng, shapes = (
        Random(name),
        f'<path d="M0 0h300v200H0z" fill="{sky}"/><circle cx="228" cy="48" r="17" fill="#fff9"/>',
    )
    for depth, fill in enumerate(ridges):
        crest = " ".join(f"{x},{70 + 32 * depth + rng.randint(-20, 20) / (depth + 1)}" for x in range(0, 301, 30))
        shapes += f'<polygon points="0,200 {crest} 300,200" fill="{fill}"/>'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 200" width="900" height="600">{shapes}{front}</svg>'
    )


def show_pictures(page):
    def answer(route):
        route.fulfill(body=picture(Path(route.request.url).stem), content_type="image/svg+xml")

    page.route("https://*.example/*.svg", answer)


def made_up_site(folder):
    os.environ["NEWSFINDER_HOME"] = str(folder)
    with Store() as store:
        town.fill(store)
    stations = town.stations_file(folder / "stations.csv")
    return Site(
        title="The Valley Log", region=town.MISSOULA, zone=ZoneInfo("America/Denver"), stations=stations, tiles=None
    )


def main():
    with tempfile.TemporaryDirectory() as folder, served(made_up_site(Path(folder))) as origin, chromium() as browser:
        page = browser.new_page(viewport={"width": 1200, "height": 905}, device_scale_factor=1.25)
        show_pictures(page)
        page.goto(origin, wait_until="networkidle")
        page.screenshot(path=Path(__file__).parent.parent / "docs" / "screenshot.png")


if __name__ == "__main__":
    main()
