"""Memory for AI assistants that keeps nothing without its owner's say-so."""
