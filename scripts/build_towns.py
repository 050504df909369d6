"""Write newsfinder/geo/towns.tsv.gz from the `zipcodes` package. Run it after upgrading that package."""

import gzip
import re
from collections import Counter, defaultdict
from math import floor
from statistics import median
from zoneinfo import available_timezones

import zipcodes

from newsfinder.geo.distance import miles_between
from newsfinder.geo.names import STATES, town_key
from newsfinder.geo.towns import ACCEPTED, INFORMAL, POSTAL, TABLE

TOWN_MILES = 15
DOWNTOWN_MILES = 3
DOWNTOWN_CODES = 7

# The postal service writes names without punctuation.
SPELLINGS = [
    (r"\bMc (?=[A-Z])", "Mc"),
    (r"\bMc([a-z])", lambda found: "Mc" + found[1].upper()),
    (r"^O (?=[A-Z])", "O'"),
    (r" D (?=[AEIOU])", " d'"),
    (r"\b(?:Saint|St) ", "St. "),
    (r"\bSainte ", "Ste. "),
    (r"^(Winston|Wilkes) (Salem|Barre)$", r"\1-\2"),
    (r"(?<= )(?:Of|The|On|Du)(?= )", lambda found: found[0].lower()),
]


def point(code):
    return float(code["lat"]), float(code["long"])


def middle_of(codes):
    return median(point(code)[0] for code in codes), median(point(code)[1] for code in codes)


def centre(codes, towns_at):
    """Codes with no area of their own often share the town hall's point, but sometimes the county's middle."""
    areas = sorted((code for code in codes if code["zip_code_type"] == "STANDARD"), key=lambda code: code["zip_code"])
    areas = areas or codes
    middle, reach = middle_of(areas), TOWN_MILES
    if len(areas) > DOWNTOWN_CODES:  # a city is numbered from its downtown outwards
        prefix = Counter(code["zip_code"][:3] for code in codes).most_common(1)[0][0]
        downtown = [code for code in areas if code["zip_code"].startswith(prefix)] or areas
        middle, reach = middle_of(downtown[:DOWNTOWN_CODES]), DOWNTOWN_MILES
    for shared, count in Counter(map(point, codes)).most_common():
        if count > 1 and miles_between(*shared, *middle) <= (reach if len(towns_at[shared]) == 1 else 2):
            return shared
    if min(miles_between(*point(area), *middle) for area in areas) > TOWN_MILES:  # namesakes, far apart
        return point(areas[0])
    return middle


def names(code):
    yield code["city"], POSTAL
    if code["zip_code_type"] != "UNIQUE":  # whose other names are those of firms
        yield from ((name, ACCEPTED) for name in code["acceptable_cities"])
        yield from ((name, INFORMAL) for name in code["unacceptable_cities"])


def rows():
    zones = available_timezones()
    found = defaultdict(lambda: defaultdict(dict))
    towns_at = defaultdict(set)
    for code in zipcodes.list_all():
        if code["state"] in STATES and code["timezone"] in zones and code["lat"] and float(code["lat"]):
            towns_at[point(code)].add(code["city"])
            for name, standing in names(code):
                found[town_key(name), code["state"]][standing].setdefault(code["zip_code"], (name, code))
    for (key, state), by_standing in found.items():
        standing = min(by_standing)
        spellings, codes = zip(*by_standing[standing].values(), strict=True)
        codes = [code for code in codes if code["active"]] or codes
        name = max(spellings, key=len)
        for pattern, replacement in SPELLINGS:
            name = re.sub(pattern, replacement, name)
        lat, lon = (round(degrees, 4) for degrees in centre(codes, towns_at))
        zone = Counter(code["timezone"] for code in codes).most_common(1)[0][0]
        if key:
            yield key, name, state, lat, lon, zone, len(codes), standing


if __name__ == "__main__":
    table = sorted(rows(), key=lambda row: (floor(row[3]), row[4], row))
    TABLE.write_bytes(gzip.compress("".join("\t".join(map(str, row)) + "\n" for row in table).encode(), mtime=0))
    print(f"{len(table)} names from zipcodes {zipcodes.__version__}, {TABLE.stat().st_size} bytes")
