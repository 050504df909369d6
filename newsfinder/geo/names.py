"""The spellings of US towns and states."""

import re
import unicodedata
from functools import lru_cache

STATES = {
    "AL": "Alabama|Ala", "AK": "Alaska", "AZ": "Arizona|Ariz", "AR": "Arkansas|Ark", "CA": "California|Calif|Cal",
    "CO": "Colorado|Colo", "CT": "Connecticut|Conn", "DE": "Delaware|Del", "DC": "District of Columbia",
    "FL": "Florida|Fla", "GA": "Georgia", "HI": "Hawaii", "ID": "Idaho", "IL": "Illinois|Ill", "IN": "Indiana|Ind",
    "IA": "Iowa", "KS": "Kansas|Kan|Kans", "KY": "Kentucky", "LA": "Louisiana", "ME": "Maine", "MD": "Maryland",
    "MA": "Massachusetts|Mass", "MI": "Michigan|Mich", "MN": "Minnesota|Minn", "MS": "Mississippi|Miss",
    "MO": "Missouri", "MT": "Montana|Mont", "NE": "Nebraska|Neb|Nebr", "NV": "Nevada|Nev", "NH": "New Hampshire",
    "NJ": "New Jersey", "NM": "New Mexico", "NY": "New York|New York State", "NC": "North Carolina",
    "ND": "North Dakota", "OH": "Ohio", "OK": "Oklahoma|Okla", "OR": "Oregon|Ore", "PA": "Pennsylvania|Penn|Penna",
    "RI": "Rhode Island", "SC": "South Carolina", "SD": "South Dakota", "TN": "Tennessee|Tenn", "TX": "Texas|Tex",
    "UT": "Utah", "VT": "Vermont", "VA": "Virginia", "WA": "Washington|Wash|Washington State",
    "WV": "West Virginia|W Va", "WI": "Wisconsin|Wis|Wisc", "WY": "Wyoming|Wyo", "PR": "Puerto Rico", "GU": "Guam",
    "VI": "Virgin Islands|US Virgin Islands|USVI", "AS": "American Samoa", "MP": "Northern Mariana Islands|CNMI",
}  # fmt: skip

STATE_CAPITALS = {
    "AL": "Montgomery", "AK": "Juneau", "AZ": "Phoenix", "AR": "Little Rock", "CA": "Sacramento", "CO": "Denver",
    "CT": "Hartford", "DE": "Dover", "DC": "Washington", "FL": "Tallahassee", "GA": "Atlanta", "HI": "Honolulu",
    "ID": "Boise", "IL": "Springfield", "IN": "Indianapolis", "IA": "Des Moines", "KS": "Topeka", "KY": "Frankfort",
    "LA": "Baton Rouge", "ME": "Augusta", "MD": "Annapolis", "MA": "Boston", "MI": "Lansing", "MN": "St. Paul",
    "MS": "Jackson", "MO": "Jefferson City", "MT": "Helena", "NE": "Lincoln", "NV": "Carson City", "NH": "Concord",
    "NJ": "Trenton", "NM": "Santa Fe", "NY": "Albany", "NC": "Raleigh", "ND": "Bismarck", "OH": "Columbus",
    "OK": "Oklahoma City", "OR": "Salem", "PA": "Harrisburg", "RI": "Providence", "SC": "Columbia", "SD": "Pierre",
    "TN": "Nashville", "TX": "Austin", "UT": "Salt Lake City", "VT": "Montpelier", "VA": "Richmond", "WA": "Olympia",
    "WV": "Charleston", "WI": "Madison", "WY": "Cheyenne", "PR": "San Juan",
}  # fmt: skip

_SHORT = {
    "saint": "st", "sainte": "st", "ste": "st", "fort": "ft", "mount": "mt", "mountain": "mtn", "point": "pt",
    "heights": "hts", "junction": "jct", "springs": "spgs", "township": "twp", "centre": "center",
}  # fmt: skip
COMPASS = {"n": "north", "s": "south", "e": "east", "w": "west"}

_WORD, _APOSTROPHE = re.compile(r"[^\W_]+"), re.compile("['’ʻ`]")


def words(text: str) -> list[str]:
    """In lower case, without accents or punctuation."""
    if not text.isascii() and not (text := text.replace("’", "'")).isascii():
        text = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    elif text.replace(" ", "").isalpha():
        return text.lower().split()
    return _WORD.findall(_APOSTROPHE.sub("", text.casefold()))


def town_key(name: str) -> str:
    """The same for "St. Mary's", "Saint Marys" and "ST MARYS", and for "La Grange" and "LaGrange"."""
    if name.isascii() and name.isalpha():
        return _SHORT.get(name := name.lower(), name)
    parts = words(name)
    if len(parts) > 1:
        parts[0] = COMPASS.get(parts[0], parts[0])
    return "".join(map(_SHORT.get, parts, parts))


@lru_cache(maxsize=4096)
def slug(name: str) -> str:
    return "-".join(words(name))


_CODES = {"".join(words(name)): code for code, names in STATES.items() for name in (code, *names.split("|"))}


def state_code(text: str) -> str | None:
    """The postal code of a state or territory, from its name, code or newspaper abbreviation."""
    return text if text in STATES else _CODES.get("".join(words(text)))


# Other names of countries, and of their parts that stories name with no word of the country.
COUNTRY_NAMES = {
    "US": "U.S.|US|USA|U.S.A.|United States of America|America",
    "GB": "UK|U.K.|Britain|Great Britain|England|Scotland|Wales|Northern Ireland",
    "CA": "Ontario|Quebec|British Columbia|Alberta|Manitoba|Saskatchewan|Nova Scotia|Newfoundland|Yukon",
    "PS": "Palestine|Gaza Strip|West Bank", "NL": "Netherlands|Holland", "CZ": "Czech Republic", "MM": "Burma",
    "CD": "Congo|DRC|Democratic Republic of Congo", "CI": "Côte d'Ivoire", "AE": "UAE", "TR": "Türkiye", "KR": "Korea",
    "TL": "East Timor", "VA": "Vatican City", "UA": "Crimea|Donbas", "CN": "Tibet|Xinjiang", "BA": "Bosnia",
}  # fmt: skip
