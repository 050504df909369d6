"""Stories on their way out: JSON Lines, CSV, RSS and announcements."""

# For Scrapy's setting of this name. Paths, not classes, so that reading the settings imports nothing.
FEED_EXPORTERS = {
    name: f"newsfinder.publish.exporters.{exporter}"
    for exporter, names in {
        "JsonLinesExporter": ("jsonl", "jsonlines", "jl", "ndjson"),
        "JsonExporter": ("json",),
        "CsvExporter": ("csv",),
        "RssExporter": ("rss", "xml"),
        "NewspleaseExporter": ("newsplease",),
    }.items()
    for name in names
}
