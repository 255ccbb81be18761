"""Each command that only scripts reach is really run."""

import hashlib
import shutil

import pytest

from knnpraat import run_script
from knnpraat.commands.registry import script_commands, title_key
from knnpraat.script import calls
from tests.script.test_corpus import CORPUS, recorded

# Praat 6.3 has no such command, or gives other numbers.
NOT_AS_IN_PRAAT = f"""
    writeFile: "empty.txt", ""
    Require checksums: "empty.txt", "{hashlib.sha256().hexdigest()}"
    letters = Create letter R example: 0
    To Configuration (monotone mds): 2, "Primary approach", 1e-5, 5, 1
    selectObject: letters
    To Configuration (ratio mds): 2, 1e-5, 5, 1
    selectObject: letters
    To Configuration (interval mds): 2, 1e-5, 5, 1
    assert numberOfSelected ("Configuration") = 1
"""


@pytest.fixture
def completed(monkeypatch):
    """Fills with the title and the command of each call that comes to a good end."""
    done, perform = set(), calls.perform

    def watched(title, arguments, state):
        command = calls._chosen(title, state.workspace.selection)
        outcome = perform(title, arguments, state)
        done.add((title_key(title), command))
        return outcome

    monkeypatch.setattr(calls, "perform", watched)
    return done


def test_every_command_for_scripts_alone_is_run_under_each_title(completed, tmp_path):
    for script in shutil.copytree(CORPUS / "commands", tmp_path / "commands").glob("*.praat"):
        printed = []
        run_script(script, output=printed.append)
        assert "".join(printed) == recorded(script)
    run_script(tmp_path / "others", text=NOT_AS_IN_PRAAT)
    wanted = {
        (title, command)
        for title, overloads in script_commands().items()
        for command in overloads
        if command.group is None
    }
    assert len(wanted) > 100
    assert sorted(f"{title}: {command.needs}" for title, command in wanted - completed) == []


def test_a_mention_or_a_failure_is_no_run(completed):
    lines = ["# Create iris data set", 'a$ = "Info"', "nocheck Create Table: 1", "if 0", "List"]
    run_script("mentions", text="\n".join([*lines, "endif", 'Create Categories: "c"']))
    assert [title for title, _ in completed] == ["create categories"]
