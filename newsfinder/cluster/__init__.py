"""One crawl on many cores or many machines. docs/scale.md says how sites are paced across them."""
