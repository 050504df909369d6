"""One crawl on many cores or many machines. docs/scale.md says how the manners hold across them."""
