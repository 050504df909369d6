"""The coverage report: who covers a place, on what, and what is missing. docs/report.md gives the method."""
