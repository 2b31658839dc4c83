"""Keeps a rules file, such as AGENTS.md, and an engagement in step."""
