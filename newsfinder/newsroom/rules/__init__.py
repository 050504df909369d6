"""Acceptance, tag and place votes, story groups and stock pictures: rules with no I/O."""
