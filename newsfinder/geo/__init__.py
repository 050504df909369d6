"""Distances, place names and time zones."""
