"""Why a request has no result. Each message is for the user."""


class EngineError(Exception):
    """The run failed, or the engine crashed."""


class NoEngine(EngineError):
    """The program is missing, does not start, or is of another version."""


class InputError(EngineError):
    """A parameter or a file is bad, or the job is too large."""


class Cancelled(EngineError):
    def __init__(self, message: str = "Cancelled.") -> None:
        super().__init__(message)
