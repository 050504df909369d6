"""The words and templates that give away a page that is no story."""

import re

# Each of these three is to match the whole title.
GONE_TITLE = re.compile(
    r"(?:(?:oops|sorry|error|whoops|uh.oh)\W+)*(?:404\b.{0,25}|(?:\w+ ){0,2}not found|nothing (?:found|here)"
    r"|(?:\w+ ){0,2}(?:page|article|story|content)\b.{0,30}"
    r"(?:(?:not|n.t|no longer) (?:be found|exists?|available)|unavailable|has (?:expired|moved|been removed))"
    r"|we (?:can|could)(?:.?t|n.t| ?not) (?:seem to )?find\b.{0,40}|página no encontrada"
    r"|access denied|(?:403 )?forbidden|just a moment|attention required|account suspended|coming soon"
    r"|under (?:construction|maintenance)|error|oops|whoops"
    r"|we(?:.ll| will) be (?:right )?back\b.{0,15}|(?:(?:site )?(?:is )?down for |scheduled )?maintenance(?: mode)?)\W*"
    r"|\S+\.\w+ (?:is|may be) for sale.*|(?:buy )?this domain\b.*",
    re.IGNORECASE,
)
STANDING_TITLE = re.compile(
    r"(?:about|contact)(?: us| me)?|(?:our |meet (?:the|our) (?:\w+ )?)?(?:staff|team)(?: directory)?"
    r"|advertis(?:e|ing)(?: with us)?|(?:privacy|cookie|ethics|corrections|editorial) (?:policy|notice|statement)"
    r"|terms (?:of \w+|(?:and|&) conditions)|.{0,60}(?:contest|sweepstakes|giveaway|official) rules"
    r"|subscri(?:be|ptions?|ber services)|newsletters?|donate|support us|careers|jobs|work (?:with|for) us"
    r"|faqs?|frequently asked questions|log ?in|sign (?:in|up)|register|my account|who we are|our (?:mission|history)"
    r"|(?:submit|send(?: us)?|place) (?:an?|your) (?:\w+ )?"
    r"(?:tip|letter|event|obituary|ad|photo|story|announcement)\b.*"
    r"|(?:events?|community) calendar|(?:fcc|eeo) (?:\w+ ){1,2}(?:file|report)|accessibility(?: statement)?"
    r"|search(?: results.*)?|(?:tag|category|author|archives?|topic): (?:\S+ ){0,2}\S+"
    r"|(?!from )(?:\S+ ){1,3}archives(?: - page \d+.*)?",
    re.IGNORECASE,
)
# A standing page's title, if what follows is the site's name.
BEFORE_SITE_NAME = re.compile(
    r"(?:about|contact|support|subscribe to|donate to|welcome to"
    r"|(?:advertise|work|careers|jobs) (?:with|at|in|on)) (.+)",
    re.IGNORECASE,
)

# These are searched for in text that is in lower case.
GONE_TEXT = re.compile(
    r"\b(?:page|article|story|content) (?:that )?you(?:.re| are| were|.ve| have)? (?:looking for|requested|trying to)"
    r"|requested (?:page|url|article) (?:\S+ )?(?:was|could|can) ?not"
    r"|this (?:page|article|story) (?:is no longer available|has (?:expired|been removed)|does(?:n.t| not) exist)"
    r"|(?:buy|purchase) this domain|this (?:domain|web ?page|website)(?: name)? (?:is|may be|has) "
    r"(?:for sale|parked|expired|available for)"
)
CONTEST_TEXT = re.compile(r"no purchase (?:is )?(?:necessary|required)|void where prohibited|\bby entering, you")
CONTEST_TITLE = re.compile(r"^(?:enter|register) (?:now |here )?(?:to|for (?:a|your) chance to) win\b")
EVENT_LINE = re.compile(r"\W*(?:add to (?:\w+ )?calendar|(?:export )?ical(?:endar)?(?: export)?|event details)\W*")

STANDING_TYPES = ("aboutpage", "contactpage", "faqpage")
LISTING_TYPES = ("collectionpage", "profilepage", "searchresultspage")
