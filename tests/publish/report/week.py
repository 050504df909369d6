"""A made-up week in mid-Missouri, as exported lines, so that each story's places, tags and groups are as given here."""

import json
from datetime import datetime, timedelta
from random import Random

from newsfinder.geo.places import resolve
from newsfinder.items import Article
from newsfinder.urls import story_id

# Its key, name, town and owner.
STATIONS = {
    "lantern": ("lantern.example", "Hinkson Lantern", "Columbia, MO", "Prairie Papers"),
    "tv": ("channel60.example", "Channel 60", "Columbia, MO", "NBC"),
    "bugle": ("bugle.example", "Cedar Bugle", "Ashland, MO", "Prairie Papers"),
    "post": ("kingdom.example", "Kingdom Post", "Fulton, MO", ""),
    "kansas": ("sunflower.example", "Sunflower Reader", "Topeka, KS", ""),
    "silent": ("bootheel.example", "Bootheel Courier", "Kennett, MO", ""),
}


def line(station, title, published, about=None, *tags, **more):
    key, name, town, _ = STATIONS[station]
    url, area = f"https://{key}/{'-'.join(title.lower().split())}-{(published or '')[8:13]}", about and resolve(about)
    scope = area and {"state": "state", "country": "national"}.get(area.kind, "local")
    moment = published and datetime.fromisoformat(published if len(published) > 16 else f"{published}-05:00")
    id = story_id(url)
    fields = {"story": id, "event": more.get("story", id), "date_precision": moment and "time", "scope": scope}
    fields |= {"station": name, "station_url": f"https://{key}/", "city": town[:-4], "state": town[-2:]}
    fields |= {"places": [area.described(focus=True)] if area else [], "tags": sorted(tags), "published": moment}
    return Article(url, id, title, **fields | {"text": f"So it was, in {id}."} | more).line()


FIRE, WIRE, LEVY, FAIR = (letter * 16 for letter in "abcd")
STORIES = [
    # Two newsrooms and a reprint.
    line("lantern", "Warehouse burns", "2025-09-15T08:00", "Columbia, MO", "public-safety", story=FIRE),
    line("tv", "Crews fight flames", "2025-09-15T09:00", "Columbia, MO", "public-safety", event=FIRE),
    line("bugle", "Columbia warehouse burns", "2025-09-16T09:00", "Columbia, MO", "public-safety", story=FIRE),
    # Agency copy, which one station does not mark.
    line("tv", "Senate votes", "2025-09-16T10:00", "United States", "government", story=WIRE, syndicated=True,
         text="WASHINGTON (AP) — The Senate voted."),
    line("post", "Senators vote", "2025-09-16T11:00", "United States", "government", story=WIRE),
    # A date without a time is not ahead of that day's other stories.
    line("bugle", "Levy passes", "2025-09-17T00:00", "Ashland, MO", "education", event=LEVY),
    line("lantern", "Ashland backs its schools", "2025-09-17T21:00", "Ashland, MO", "education", event=LEVY),
    # One long headline at two stations at once.
    line("lantern", "The county fair will move to a new field", "2025-09-18T12:00", "Boone County, MO", event=FAIR),
    line("bugle", "The County Fair will move to a new field", "2025-09-18T12:00", "Boone County, MO", event=FAIR),
    line("post", "Clinic opens", "2025-09-18T23:30", "Fulton, MO", "health", "business"),
    line("post", "Governor signs", "2025-09-19T10:00", "Missouri", "government"),
    line("lantern", "Ten soups", "2025-09-19T11:00", text=None, partial=True),
    line("lantern", "Jane Roe", None, "Columbia, MO", kind="obituary"),
    line("kansas", "Bridge shuts in Rocheport", "2025-09-20T10:00", "Rocheport, MO", "transport"),
    line("kansas", "Topeka paves", "2025-09-20T11:00", "Topeka, KS", "transport"),
]  # fmt: skip


def at_random(count):
    """Every mix of copies, events, ties and dates that chance gives."""
    rng, lines = Random(4), []
    places = [
        "Columbia, MO",
        "Ashland, MO",
        "Fulton, MO",
        "Boone County, MO",
        "Missouri",
        "United States",
        "Topeka, KS",
    ]
    for number in range(count):
        group = rng.randrange(count * 3 // 4)
        day = datetime.fromisoformat("2025-09-10T00:00-05:00") + timedelta(
            days=group // 3 % 9, hours=6 * rng.randrange(6)
        )
        title = f"One long headline that several stations have used {group // 2}" if number % 2 else f"Story {number}"
        tags = rng.sample(
            ["health", "arts", "sports", "weather", "housing", "government", "utilities"], rng.randrange(3)
        )
        made = line(
            rng.choice(list(STATIONS)[:5]),
            title,
            day.isoformat() if number % 23 else None,
            rng.choice([*places, None]),
            *tags,
            story=f"{group:016x}",
            event=f"{group // 3 * 3:016x}",
            syndicated=rng.random() < 0.1,
        )
        lines.append(made | {"url": (url := f"{made['url']}/{number}"), "id": story_id(url)})
    return lines


def write(folder, lines):
    (folder / "week.jsonl").write_text("".join(json.dumps(each) + "\n" for each in lines))
    rows = (
        f"https://{key}/,{owner},{name},{town.replace(', ', ',')}\n" for key, name, town, owner in STATIONS.values()
    )
    (folder / "stations.csv").write_text("url,parent,name,city,state\n" + "".join(rows))
