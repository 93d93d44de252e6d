"""The error that a command shows to its user as one line."""


class CommandError(Exception):
    """The command cannot do what was asked; the message says why."""
