"""One file a command. Scrapy imports them all on every run, so each imports late what it needs."""
