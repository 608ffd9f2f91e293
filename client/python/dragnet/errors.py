"""What can go wrong. No gRPC exception reaches the caller."""


class Error(Exception):
    """The base of every error here."""


class BadInput(Error, ValueError):
    """An option, a puzzle or an access file is at fault."""


class Unavailable(Error):
    """The coordinator cannot be reached, or is not the one that the access file names."""


class AccessDenied(Error):
    """The token is missing, wrong, or a worker's."""


class NotFound(Error):
    """There is no such job."""


class WrongState(Error):
    """The job's state rules the call out, as for deleting one that is running."""


class JobFailed(Error):
    """The job that was waited for failed, was cancelled, or needs another build."""
