"""Words that tell of a town's, a state's, the nation's or the world's affairs without naming a place."""

import re
from collections.abc import Iterator
from itertools import compress, count

from newsfinder.geo.name_words import NATIONALITIES, word_set
from newsfinder.geo.names import STATES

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
    ("local", 0.3): "local police council",
    ("state", 1.0): """
        statewide legislature state_senate state_house state_lawmakers state_budget state_capitol general_assembly
        statehouse gubernatorial legislative_session state_legislators state_officials state_assembly senate_district
        house_district congressional_district state_supreme our_state
    """,
    ("state", 0.5): """
        Gov governor governor's state's the_state state_law state_rep state_sen state_senator state_representative
        state_agency state_government state_auditor state_treasurer state_parks state_fair state_title DNR senate_bill
        house_bill legislators legislative state_agencies state_board state_championship
    """,
    ("state", 0.15): "state lawmakers",
    ("national", 1.0): """
        white_house Congress nationwide Americans Pentagon supreme_court Trump Biden Obama federal_reserve
        vice_president justice_department capitol_hill the_nation nation's federal_government presidential wall_street
    """,
    ("national", 0.5): """
        federal president_donald president_joe Kamala Vance Republicans Democrats GOP Senate FDA CDC IRS FBI EPA NASA
        FAA FTC USDA Medicare social_security American nationally the_country country's NFL NBA MLB NHL NASCAR Emmy
        Emmys SCOTUS DOJ DHS HHS FEMA TSA NOAA NCAA WNBA Billboard Nasdaq super_bowl drug_administration disease_control
        homeland_security census_bureau inflation battleground swing_states other_states several_states Oscars Grammy
        Grammys justices tariffs recall recalled
    """,
    ("national", 0.2): "national states Republican Democratic Democrat administration military consumers",
    ("international", 1.0): """
        NATO UN united_nations Kremlin Putin Netanyahu Zelenskyy Zelensky Hamas Hezbollah Taliban Houthi Houthis EU
        european_union prime_minister foreign_minister foreign_ministry middle_east Mideast ceasefire Pope
    """,
    ("international", 0.4): """
        Europe European Africa African Asia worldwide global parliament ministry embassy world_health Olympics world_cup
    """,
    ("none", 0.4): "Review movie movies album novel sequel skillet oven",
    ("none", 1.0): """
        recipe recipes tablespoon tablespoons teaspoon teaspoons preheat horoscope horoscopes crossword sudoku
    """,
}  # fmt: skip
_WEIGHTS = {phrase: meaning for meaning, phrases in _PHRASES.items() for phrase in word_set(phrases)}
_WEIGHTS |= {name.title() + end: ("international", 0.4) for name in NATIONALITIES for end in ("", "s")}
# These are as often said of food, teams, lessons and forebears.
_WEIGHTS |= dict.fromkeys(
    word_set("Irish Dutch French Spanish German Italian Greek Polish Swiss"), ("international", 0.2)
)
# Each phrase's last word as a text may have it, so that most words cost one look-up.
_LAST_WORDS = (
    {
        written.replace("'", apostrophe) + ending: written
        for phrase in sorted(_WEIGHTS, key=lambda phrase: "'" in phrase)  # "Sheriff's" is a phrase of its own
        for word in phrase.split()[-1:]
        for written in (word, word[0].upper() + word[1:])
        for apostrophe in "'’"
        for ending in ("", ".", ",", ":", ",”", ".”", *(("’s", "'s") if written[0].isupper() else ()))
    }
    | {"U.N.": "UN"}
)
_STATES_HAVE = word_set("Senate supreme_court Republicans Republican Democrats Democratic GOP")
_STATE_WORDS = {"state", *(names.partition("|")[0].split()[-1] for names in STATES.values())}
_NO_NATION = word_set("restaurant restaurants food cuisine grill festival fries bread american shepherd class club")

PERSONAL = word_set("I I'm I’m I've I’ve my me you your you're you’re yourself You Your My we our us We")
_QUOTED = re.compile(r'“[^”\n]*”?|"[^"\n]*"?')

# The sections of a site, in an address or among a story's categories.
SECTIONS = {
    "local": word_set("local local-news localnews community"),
    "state": word_set("state state-news statewide statehouse legislature"),
    # Many sites file all agency copy under "world".
    "national": word_set("national nation national-news us us-news nation-world national-politics world world-news"),
    "international": word_set("world world-news international"),
}


def telling_phrases(text: str) -> Iterator[tuple[str, str, float]]:
    """Each phrase of the text that speaks for a scope, with that scope and its weight."""
    words = ["", *text.split(), ""]
    for at in compress(count(), map(_LAST_WORDS.__contains__, words)):
        word, following = _LAST_WORDS[words[at]], words[at + 1].lower().rstrip(".,")
        if word.lower() in NATIONALITIES and following in _NO_NATION:
            continue
        for phrase in (f"{words[at - 1]} {word}".lower(), word, word.lower()):
            if meaning := _WEIGHTS.get(phrase):
                earlier = words[max(0, at - 1 - phrase.count(" "))]
                yield phrase, *(("state", 0.5) if phrase in _STATES_HAVE and earlier in _STATE_WORDS else meaning)
                break


def personal_share(text: str) -> float:
    """How much of the text, outside its quotations, is "I" and "you", as in advice and essays."""
    words = _QUOTED.sub(" ", text).split()
    return sum(map(PERSONAL.__contains__, words)) / (len(words) + 30)
