"""Made-up local news: headlines and paragraphs that differ from story to story."""

import re

WORDS = {
    "body": "city council|school board|county commission|library board|planning board|fire district|transit agency|"
    "parks board|water district|hospital board|airport authority|housing authority|health board|fair board",
    "verb": "approves|delays|debates|rejects|funds|revives|trims|expands|questions|backs|studies|shelves",
    "project": "footbridge|bus shelter|skate park|sewer line|day care center|ball field|solar array|boat ramp|"
    "food pantry|bike lane|clinic|parking garage|community garden|flood wall|warming shelter|roundabout|"
    "swimming pool|water tower|band shell|recycling depot|dog park|fire station|greenhouse|ice rink",
    "street": "Alder Street|Birch Avenue|Cannery Road|Depot Lane|Elkhorn Drive|Ferry Street|Granite Way|Heron Loop|"
    "Ironwood Road|Juniper Street|Kiln Road|Larch Avenue|Miller’s Crossing|Nettle Creek|Orchard Street|Pioneer Square|"
    "Quarry Road|Railroad Avenue|Sawmill Gulch|Tamarack Drive",
    "turn": "after long hearing|despite rising costs|in split vote|as neighbors object|ahead of deadline|"
    "with state help|after year of talks|amid budget worries|on second try|as grant runs out",
    "first": "Ada|Boris|Carmen|Dale|Edith|Farid|Greta|Hollis|Imani|Jonas|Keiko|Lyle|Marta|Nolan|Opal|Pavel|Rosa|Silas",
    "last": "Abbott|Brandt|Castillo|Dunleavy|Eriksen|Fontaine|Gallagher|Haddad|Ingram|Jessup|Kowalski|Lindqvist|"
    "Mbeki|Novak|Okafor|Pruitt|Quintero|Rasmussen|Sandoval|Thibodeau|Ulrich|Vance|Whitlock|Yoder",
    "job": "retired teacher|civil engineer|bakery owner|nurse|bus driver|rancher|bookkeeper|youth coach|carpenter|"
    "pharmacist|mail carrier|welder|librarian|florist",
    "worry": "traffic|noise|drainage|parking|upkeep|lighting|snow removal|insurance|staffing|dust|property taxes",
    "money": "a state grant|the general fund|a voter-approved levy|private gifts|a low-interest loan|impact fees|"
    "last year’s surplus|a federal match",
    "season": "early spring|late spring|midsummer|the end of summer|the first frost|the next school year",
    "day": "Monday|Tuesday|Wednesday|Thursday|Friday",
    "count": "three|four|five|six|seven|eight|nine|eleven|twelve|fifteen|twenty",
    "said": "said|told the meeting|said afterward|wrote in a letter|said in an interview",
}

LEADS = [
    "The {BODY} took up the {PROJECT} on {STREET} on {day}, after {n} residents signed a petition about {worry}.",
    "A {PROJECT} planned for {STREET} would cost {dollars}, the {BODY} learned {day} from {name}, its consultant.",
    "About {n} people came to hear the {BODY} discuss a {PROJECT} on {STREET}, a plan that is {count} years old.",
    "Neighbors on {STREET} have waited {count} years for a {PROJECT}, and on {day} the {BODY} gave them an answer.",
]

SENTENCES = [
    "“We have talked about {worry} on {street} for {count} years,” {name}, a {job}, {said}.",
    "Staff put the price of the {PROJECT} at {dollars}, of which {percent} percent would come from {money}.",
    "{name}, who has lived on {street} for {count} years, asked who would pay for {worry}.",
    "A survey of {n} households found that {percent} percent ranked {worry} above {worry}.",
    "Crews could begin by {season} if {last} Construction holds to its bid of {dollars}.",
    "The {body} spent {dollars} on a {project} near {street}, and that work ran {count} weeks late.",
    "“I don’t see how {dollars} covers the {worry},” {name} {said}, pointing to a map of {street}.",
    "Records show {n} complaints about {worry} between {street} and {street} in {count} months.",
    "{name}, a {job} who chairs the finance committee, would rather draw on {money} than on {money}.",
    "An earlier design by {last} and {last} was dropped when tests found soft ground along {street}.",
    "The {BODY} has {dollars} in reserve, enough for about {count} months of {worry}, {name} {said}.",
    "Opponents, led by {job} {name}, gathered {n} signatures outside the {project} on {street}.",
    "“My customers ask about the {PROJECT} every {day},” {name}, a {job} on {street}, {said}.",
    "Engineers counted {n} trips a day on {street}, up {percent} percent in {count} years.",
    "Under the draft, the {body} would own the land and lease it to the {body} for {count} years.",
    "A second phase, with a {project} beside {street}, depends on {money} and could wait until {season}.",
    "{name} cast the only vote against the study, saying that {dollars} would be better spent on {worry}.",
    "Volunteers from {street} have raised {dollars} so far, mostly in gifts from {n} families.",
    "The contract lets the {BODY} withhold {percent} percent of the fee if the work slips past {season}.",
    "“It isn’t perfect, but it beats {count} more winters of arguing about {worry},” {name} {said}.",
    "Inspectors visited {street} {count} times and listed {n} repairs, most of them tied to {worry}.",
    "Nearby towns have paid between {dollars} and {dollars} for a {PROJECT}, according to {name}.",
    "Members asked {name}, the clerk, to return in {count} weeks with firmer figures on {worry}.",
    "Businesses along {street} expect to lose {count} parking spaces from {season} until the job is done.",
]

CHOICES = {name: words.split("|") for name, words in WORDS.items()}


def pick(rng, slot):
    match slot:
        case "n":
            return str(rng.randint(21, 940))
        case "percent":
            return str(rng.randint(11, 89))
        case "dollars":
            return f"${rng.randint(12, 980)},{rng.randint(1, 9)}00"
        case "name":
            return f"{pick(rng, 'first')} {pick(rng, 'last')}"
    return rng.choice(CHOICES[slot])


def story(rng, paragraphs):
    """A headline, and that many paragraphs of two sentences. A slot in capitals is the same all through the story."""
    subject = {slot.upper(): pick(rng, slot) for slot in ("body", "project", "street")}

    def fill(template):
        return re.sub(r"{(\w+)}", lambda slot: subject.get(slot[1]) or pick(rng, slot[1]), template)

    title = fill("{BODY} {verb} {STREET} {PROJECT} {turn}")
    sentences = [fill(each) for each in [rng.choice(LEADS), *rng.sample(SENTENCES, 2 * paragraphs - 1)]]
    return title[0].upper() + title[1:], [" ".join(sentences[n : n + 2]) for n in range(0, len(sentences), 2)]
