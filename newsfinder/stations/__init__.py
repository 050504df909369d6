"""The station directory: its three layers, and the stations of a region."""
