"""Notes in and out of files: readers for `sayso import`, writers for `sayso export`."""
