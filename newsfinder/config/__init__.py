"""newscrawler.cfg and input_data.hjson, read once into typed values."""

from newsfinder.config.defaults_file import load_config
from newsfinder.config.rules import Config, DateFilter, SiteRules, Storage
from newsfinder.config.site_list import SiteIndex, index_sites, load_sites

__all__ = ["Config", "DateFilter", "SiteIndex", "SiteRules", "Storage", "index_sites", "load_config", "load_sites"]
