"""Sayso as an MCP server, always in the part of an agent."""

PATIENCE = 30
"""Seconds that a tool waits for Sayso: well inside the minute that MCP clients commonly allow."""
