"""Which source to read next, which link to fetch, and when: decisions with no I/O."""
