"""Whether a headline, a summary or an address names an area. It errs towards yes: it only chooses pages to fetch."""

from urllib.parse import unquote, urlsplit

from newsfinder.geo import areas, gazetteer
from newsfinder.geo.areas import Area
from newsfinder.geo.lexicon import is_ordinary
from newsfinder.geo.names import town_key, words

_LONGEST_NAME = 5  # words
_KNOWN_PEOPLE = 5_000  # a town within the area whose name is an ordinary word counts from this size


class AreaNames:
    def __init__(self, area: Area) -> None:
        counties = areas.counties_of(area) if area.kind == "state" else []
        # A town's county seldom has news that passes the town by, and a neighbourhood's name is enough for itself.
        county = [areas.county(area.county)] if area.kind == "town" and area.county and not area.city else []
        towns = [
            town
            for town in (areas.towns_of(area) if area.state else [])
            if town.population >= _KNOWN_PEOPLE or not is_ordinary(town.name)
        ]
        names = [found.name for found in (area, *counties, *county, *towns) if found]
        names += [f"{name.removesuffix('County')} Co" for name in names if name.endswith(" County")]
        if area.form == gazetteer.TOWNSHIP:
            names.append(area.name.removesuffix(" Township"))
        self._keys = frozenset(map(town_key, names))

    def found_in(self, title: str | None = None, summary: str | None = None, url: str | None = None) -> bool:
        for text in (title, summary, url and unquote(urlsplit(url).path)):
            parts = words((text or "")[:2000])
            for start in range(len(parts)):
                for end in range(start + 1, min(start + _LONGEST_NAME, len(parts)) + 1):
                    key = town_key(" ".join(parts[start:end]))
                    if key in self._keys or key.removesuffix("s") in self._keys:
                        return True
        return False
