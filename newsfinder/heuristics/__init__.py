"""Is it an article? URL rank, page heuristics and the condition that joins them."""
