"""Checks on the record that an operator can run."""
