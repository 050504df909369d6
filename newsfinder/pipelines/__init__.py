"""The stages between a found page and a line of output, one job each."""
