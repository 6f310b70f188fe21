"""Failures that are told to the user in one line."""


class ClasstideError(Exception):
    """Base of every failure that the user can mend."""


class InputError(ClasstideError):
    """A file, folder or camera could not be used."""


class OutputError(ClasstideError):
    """Results could not be written where they were asked for."""


class SetupError(ClasstideError):
    """The face networks are missing or damaged."""


class ModelError(ClasstideError):
    """A model folder, a recipe or an encoder could not be used."""


def one_line(error: BaseException | str, last: bool = False) -> str:
    """Another library's message, cut to fit in ours.

    The later lines of a database's errors quote the rows. A traceback has its cause in the `last` line.
    """
    lines = str(error).strip().splitlines() or [type(error).__name__]
    return lines[-last][:300]
