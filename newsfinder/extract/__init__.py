"""Bytes in, values out: feeds, sitemaps, links, pages and dates."""
