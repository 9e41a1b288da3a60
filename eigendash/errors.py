"""The one family of errors that a user's mistake raises."""


class EigendashError(ValueError):
    """Input that cannot be used. The message names the file, the cause and the remedy."""


class LimitError(EigendashError):
    """Input past a stated limit."""


class AmbiguousError(EigendashError):
    """Input that can be read in several ways. The message says how to choose one."""
