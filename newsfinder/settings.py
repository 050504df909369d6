"""Scrapy settings."""

from newsfinder import __version__

BOT_NAME = "newsfinder"
COMMANDS_MODULE = "newsfinder.commands"
USER_AGENT = f"newsfinder/{__version__} (local news finder; obeys robots.txt)"
LOG_LEVEL = "WARNING"
