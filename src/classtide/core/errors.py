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
