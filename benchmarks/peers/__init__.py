"""The other contenders. Each module's `turn_taker(url)` yields a function from turn to reply."""
