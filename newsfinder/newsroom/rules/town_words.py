"""The words that tell a town from a thing or a person of the same name."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(word.replace("_", " ") for word in words.split())


# A short name, or one that many towns share, always needs context. These are the rest: words and people's names.
EVERYDAY = _set("""
    academy accident advance alliance anchor assumption barrier battlefield bend between blessing bonanza boring boulder
    brilliant brothers buffalo butterfly campaign carrier cavalier celebration century challenge champion chicken cocoa
    combine comfort commerce community concrete converse counselor crystal darling defeated defiance delight diagonal
    diamond eastern economy enterprise eureka exchange experiment extension farmers fortune freedom friendly frontier
    gateway gravity harvest headquarters highway holiday home hometown hope humble hundred hurricane hygiene imperial
    independence index industrial industry interior justice kindred landing learned liberal liberty library magazine
    mainland manifest marathon mariner media mentor midnight miracle mission mobile monitor monument mountain normal
    northwest novelty opportunity orange ordinary outlook pacific paradise paradox paramount parachute plantation
    popular premier progress prosperity protection purchase quality rainbow reading register republic reserve reunion
    romance roundup sandwich secretary section security seminary shorter sisters soldier sparks spring springs standard
    staples startup success summers summit sunrise sunset superior surprise talent tangent telephone temple thermal
    trainer transfer triangle triumph trooper twilight union universal university vantage veteran victory village vista
    welcome winters white_house high_point middle_river state_college state_farm social_circle early_branch
    alexander allison anthony beverly bradley brandon carnegie chandler charlotte douglas edwards elizabeth eugene gary
    gilbert hershey irving jackson jenkins johnson kennedy lincoln madison matthews michael mitchell murphy norman
    peterson phillips richardson roberts robinson rodriguez russell sanders stanley stevens thompson tyler williams
""")
ONLY_WITH_A_STATE = _set("""
    january march april may june august christmas easter friday sunday english french spanish
    brazil canada china cuba egypt england france greece holland ireland italy jamaica jordan mexico norway panama peru
    poland scotland sweden turkey wales
""")
LABELS = _set("advance alert analysis breaking live media update video watch weather welcome")  # they open a text too
TITLES = _set("""
    mr mrs ms miss dr rev sen rep gov lt sgt capt gen mayor judge justice chief sheriff officer deputy coach president
    senator governor councilmember councilman councilwoman commissioner superintendent lake mount mt uss
""")

PART_OF_A_NAME = re.compile(
    r"(?i) (?:county|parish|street|st\b|avenue|ave\b|road\b(?! (?:work|closure))|rd\b"
    r"|boulevard|blvd|highway|river|said|says)\b"
)
GOES_ON = re.compile(r"['’]s\b| (?!(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day)[A-Z][a-z]")
PLACE_BEFORE = re.compile(
    r"(?i)\b(?:in|near|outside|around|downtown|(?:city|town|village|north|south|east|west|outside) of) $"
)
CIVIC_AFTER = re.compile(
    r"(?i)(?:[ -]area|-based| (?:city|town|police|mayor|council|fire|firefighters?|schools?|high|elementary"
    r"|man|woman|teen|boy|girl|couple|residents?|voters|neighborhood|community|library|officials|business(?:es)?"
    r"|middle school|apartments?|restaurant|park|shooting|crash))\b"
)
