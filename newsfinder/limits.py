"""How much of anything is read, set above what real sites send. docs/limits.md lists them."""

RESPONSE_BYTES = 64 * 2**20  # also after decompression; the sitemap protocol allows 50 MB
PAGE_BYTES = 16 * 2**20
HEADERS = 1_000  # of a reply
HEADER_BYTES = 2**20  # of one header of a reply
SITEMAP_ENTRIES = 100_000  # the protocol allows 50,000
FEED_ITEMS = 10_000
PAGE_LINKS = 20_000
STORY_PAGES = 20  # of one story that runs over several
HTML_NESTING = 2_000
REDIRECTS = 10
URL_CHARS = 4_000
QUERY_CHARS = 1_000
FEED_TAGS = 500_000  # start and end tags, or JSON values: a feed is held as a tree
WEB_CRAWL_MILES = 100  # the widest crawl that the web app starts
WEB_PAGES = 200  # of one list
WEB_FORM_BYTES = 2**20
SHARE_COUNTS = 50  # stories that Facebook is asked about, for one ranking
RENDER_REQUESTS = 150  # scripts and data that one page may fetch in the browser
RENDER_SECONDS = 30  # for one page
PROCESSES = 128  # of one crawl
