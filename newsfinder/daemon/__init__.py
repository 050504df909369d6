"""Keeps a region or a site list fresh."""
