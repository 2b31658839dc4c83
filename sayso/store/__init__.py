"""PostgreSQL: the record, and the migrations and queries that reach it."""
