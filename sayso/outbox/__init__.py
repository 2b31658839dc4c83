"""From committed rows to Redis Streams."""
