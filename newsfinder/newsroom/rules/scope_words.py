"""Words that tell of a town's, a state's, the nation's or the world's affairs without naming a place."""

import re
from collections.abc import Iterator

from newsfinder.geo.name_words import NATIONALITIES, word_set

# Each phrase has one or two words. One with a capital letter counts only so; the others in any case.
_PHRASES = {
    ("local", 1.0): """
        city_council town_council borough_council village_board town_board school_board city_hall town_hall city_manager
        county_commission county_commissioners county_board county_council planning_commission planning_board zoning
        selectmen aldermen city_officials city_commission city_leaders councilman councilwoman councilmember citywide
        countywide
    """,
    ("local", 0.4): """
        mayor downtown police_department police_said sheriff sheriff's deputies firefighters fire_department coroner
        school_district high_school elementary_school middle_school the_city the_county the_town the_township
        the_borough city's county's town's ordinance commissioners supervisors neighborhood homecoming main_street
    """,
    ("state", 1.0): """
        statewide legislature state_senate state_house state_lawmakers state_budget state_capitol general_assembly
        statehouse gubernatorial legislative_session state_legislators state_officials state_assembly senate_district
        house_district congressional_district state_supreme our_state
    """,
    ("state", 0.5): """
        Gov governor governor's state's the_state state_law state_rep state_sen state_senator state_representative
        senate_bill house_bill legislators legislative state_agencies state_board state_championship
    """,
    ("national", 1.0): """
        white_house Congress nationwide Americans Pentagon supreme_court Trump Biden Obama federal_reserve
        vice_president justice_department capitol_hill the_nation nation's federal_government presidential wall_street
    """,
    ("national", 0.5): """
        federal president_donald president_joe Kamala Vance Republicans Democrats GOP Senate FDA CDC IRS FBI EPA NASA
        FAA FTC USDA Medicare social_security American nationally the_country country's NFL NBA MLB NHL NASCAR Emmy
        Emmys Oscars Grammy Grammys justices tariffs recall recalled
    """,
    ("international", 1.0): """
        NATO UN united_nations Kremlin Putin Netanyahu Zelenskyy Zelensky Hamas Hezbollah Taliban Houthi Houthis EU
        european_union prime_minister foreign_minister foreign_ministry middle_east Mideast ceasefire Pope
    """,
    ("international", 0.4): """
        Europe European Africa African Asia worldwide global parliament ministry embassy world_health Olympics world_cup
    """,
    ("none", 1.0): """
        recipe recipes tablespoon tablespoons teaspoon teaspoons preheat horoscope horoscopes crossword sudoku
    """,
}  # fmt: skip
_WEIGHTS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in word_set(phrases)}
_WEIGHTS |= {name.title() + end: ("international", 0.4) for name in NATIONALITIES for end in ("", "s")}
_FIRST_WORDS = {phrase.split()[0] for phrase in _WEIGHTS if " " in phrase}
_OPENERS = {spelling for phrase in _WEIGHTS for word in phrase.split()[:1] for spelling in (word, word.capitalize())}
_NOT_LETTERS = str.maketrans(dict.fromkeys(',;:!?"“”‘()[]—–-/|', " ") | {".": "", "’": "'"})

PERSONAL = word_set("I I'm I've my me you your you're yourself You Your My we our us We")
_QUOTED = re.compile(r'“[^”\n]*”?|"[^"\n]*"?')

# The sections of a site, in an address or among a story's categories.
SECTIONS = {
    "local": word_set("local local-news localnews community"),
    "state": word_set("state state-news statewide statehouse legislature"),
    "national": word_set("national nation national-news us us-news nation-world national-politics"),
    "international": word_set("world world-news international"),
}


def telling_phrases(text: str) -> Iterator[tuple[str, str, float]]:
    """Each phrase of the text that speaks for a scope, with that scope and its weight."""
    words = text.translate(_NOT_LETTERS).split()
    words = [word[:-2] if word.endswith("'s") and word[0].isupper() else word for word in words]
    skip = -1
    for at, word in enumerate(words):
        if word in _OPENERS and at != skip:
            lower = word.lower()
            pair = f"{lower} {words[at + 1].lower()}" if lower in _FIRST_WORDS and at + 1 < len(words) else ""
            if pair in _WEIGHTS and lower != "the":
                skip = at + 1
            for phrase in (pair, word, lower):
                if meaning := _WEIGHTS.get(phrase):
                    yield phrase, *meaning
                    break


def personal_share(text: str) -> float:
    """How much of the text, outside its quotations, is "I" and "you", as in advice and essays."""
    words = _QUOTED.sub(" ", text).replace("’", "'").split()
    return sum(map(PERSONAL.__contains__, words)) / (len(words) + 30)
