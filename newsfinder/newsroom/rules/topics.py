"""What a story is about."""

OPINION = "opinion"

# The eight critical information needs of a community, and the shipped tags that meet each.
NEEDS = {
    "emergencies": ("public-safety", "weather", "disasters"),
    "health": ("health",),
    "education": ("education",),
    "transport": ("transport",),
    "environment": ("environment", "utilities"),
    "economy": ("business", "housing"),
    "civic life": ("community", "arts"),
    "politics": ("government",),
}
