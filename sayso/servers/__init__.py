"""Private PostgreSQL and Redis servers on a data folder."""
