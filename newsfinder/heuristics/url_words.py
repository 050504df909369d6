"""The words that news sites build their addresses from."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Path segments, written without "-" or "_", by what they say of the pages below them.
NEVER_STORIES = _words("""
    tag tags tagged author authors by byline bylines staff staffprofile profile profiles user users keyword keywords
    search login logout signin signup register account myaccount cart checkout wpadmin wpcontent wpjson wpincludes
    cdncgi calendar calendars eventcalendar eventscalendar communitycalendar contest contests sweepstakes sweeps
    giveaways meettheteam ourteam autor autores auteur etiqueta etiquetas taxonomy attachment sharer intent
    job product products coupons vouchercodes promocodes
""")
# Mostly listings, but some sites file their stories under them.
SUBJECT_FOLDERS = _words("category categories categoria cat topic topics tema temas section sections series")
SELDOM_STORIES = SUBJECT_FOLDERS | _words("""
    people person personalities bio bios contributor contributors writers reporters team about aboutus contact
    contactus help helpcenter faq faqs support subscribe subscription subscriptions subscriberservices customerservice
    donate membership advertise advertising privacy terms policies site page pages forms form services event events
    venue venues organizer jobs careers shop store deals directory listing listings
    places marketplace businessdirectory promotions stationinfo station schedule programming games puzzles horoscopes
    forum forums download downloads app apps location locations resources collections
""")
STORY_FOLDERS = _words("""
    article articles story stories post posts singlepost p newsarticle newsstory newsdetail newsdetails detail
    articulo noticia nota artikel entry obituaries obituary
""")
NUMBERED_FOLDERS = STORY_FOLDERS | {"node", "news", "archives"}
# As the last segment: a view of the page above it.
VIEWS = _words("feed rss atom comments trackback embed print email share")

# A slug that is made of these alone names a section or a standing page.
SECTION_WORDS = _words("""
    about access accessibility account action ad ads advertise advertisement advertising agreement alert alerts
    anchors announcement announcements answers app applications apps archive archives area around art arts asked
    athletics audio back baseball basketball become best blog blogs board books boys breaking briefs business buy
    calendar california cam cameras cams cancellations careers cars celebrations center children choices city
    classified classifieds closings code college column columnists columns comics comment commentary commenting
    community conditions conduct consumer contact content contest contests cookie cookies copyright corrections county
    court courts coverage crime culture current customer daily day death delays delivery desk digital dining directors
    directory disclaimer diversity do donate donation donors download drink e economy edition editor editorial
    editorials editors education eeo election elections email employment engagement entertainment environment ethics
    event events faith family faq faqs fcc feature featured features feedback feeds file finance fitness food football
    forecast form free frequently friends funding galleries gallery games garden get gift girls give government guest
    guide guidelines headlines health help high history home homes hour hourly how idea index info information
    inspection interactive international internships investigations investigative involved issues jobs join latest
    legal legals letter letters life lifestyle links list listen listings live living local locations log login
    lottery magazine make manage map maps media meet member members membership mission mobile money more morning most
    movies music my nation national news newsletter newsletters newspaper newsroom not notice notices now obituaries
    obituary obits online opinion opinions opportunities outdoors page partners payment people personal photo photos
    place podcast podcasts police policies policy political politics popular prep press print privacy program
    programming public questions rack radar radio rates read readers real estate recent region regional release
    releases religion report reporters reports republish request resources restaurants results reviews rights rules
    safety schedule school schools science scores search section sections sell send service services share shows sign
    site sitemap special sponsor sponsored sponsors sponsorship sports staff standards state statement station stories
    story stream submission submissions submit subscribe subscriber subscription support team tech technology terms
    thank things tip tips today top town traffic travel trending tv up updates us use user video videos visitor watch
    ways we weather wedding weekly wellness where who work world you your
""")
# Stock words that may label a story's picture or player, and so say less than a menu's do.
MEDIA_LABELS = _words("audio breaking gallery listen live opinion photo photos podcast story update video watch")
GLUE = _words("a an and are at by for from in is of on or our the to with")

# These mark a standing page even among other words, such as the outlet's name.
STANDING_PHRASES = (
    "privacy-(?:policy|notice|statement)|cookie-policy|terms-of-(?:use|service|sale)|terms-(?:and-)?conditions"
    "|contact-us|advertise-with|public-(?:inspection-)?file|eeo|contest-rules|official-rules|enter-to-win"
    "|frequently-asked|media-kit|newsletter-sign-?up|closed-captioning|accessibility-statement|sweepstakes$"
)
STANDING_OPENINGS = (
    r"about-us|(?:work|partner)-with|code-of-ethics|ethics-policy|do-not-sell|sign-up-for-(?:our|the)|subscribe-to"
    r"|(?:submit|suggest|nominate)-(?:an?|your|news|tips?|photos?)|meet-(?:the|our)-(?:team|staff)|download-(?:the|our)"
    r"|(?:20\d\d-)?best-of-(?:the|20\d\d)|readers-choice|(?:\w+-){1,2}staff$"
)

FILE_TYPES = _words("""
    jpg jpeg png gif webp avif svg ico bmp tif tiff pdf doc docx xls xlsx ppt pptx csv txt rtf zip gz exe dmg apk mp3
    m4a wav ogg aac mp4 m4v mov avi wmv webm m3u m3u8 pls css js json xml rss atom ics woff woff2 ttf epub
""")
PAGE_TYPES = _words("html htm shtml php asp aspx cfm jsp ece cms stm amp do")
