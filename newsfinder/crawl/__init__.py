"""A visit to one station: fetch its sources and pages, and hand the bytes to the rules."""
