"""The error that a person is meant to read."""


class SaysoError(Exception):
    """Its message is one line that gives the cause and, where there is one, the remedy."""
