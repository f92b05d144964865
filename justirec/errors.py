"""The one exception that the command line shows as a line, not a traceback."""


class JustirecError(Exception):
    """A mistake that the user can mend. The message is one line naming the cause and, if there is one, the way out."""
