"""The ways of finding pages. Each is thin: the work of a visit is in newsfinder.crawl."""
