import pytest


@pytest.fixture
def printed(shell):
    """What a script with this text prints."""
    return lambda text, *more: shell("run", shell.write("s.praat", text), *more).stdout


@pytest.fixture
def refusal(shell):
    """The error that a script with this text ends in."""
    return lambda text, *more: shell.refuses("run", shell.write("s.praat", text), *more)
