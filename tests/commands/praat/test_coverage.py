import re
from pathlib import Path

from knnpraat.commands.registry import script_commands

TESTS = Path(__file__).parents[2]


def is_called(title, text):
    return re.search(rf"""(^\s*|= |['"]){re.escape(title)}(:|\.\.\.|['"]|$)""", text, re.MULTILINE)


def test_every_title_for_scripts_alone_is_called_somewhere():
    sources = [*TESTS.glob("script/corpus/**/*.praat"), *TESTS.rglob("test_*.py")]
    text = "\n".join(file.read_text(encoding="utf-8", errors="replace") for file in sources)
    titles = {
        title
        for overloads in script_commands().values()
        for command in overloads
        if command.group is None
        for title in command.titles
    }
    assert len(titles) > 100
    assert sorted(title for title in titles if not is_called(title, text)) == []


def test_a_longer_title_does_not_count_as_a_call():
    assert is_called("Paint row", "n = Paint row: 1")
    assert not is_called("Paint row", "Paint row label: 1\n# Paint row: 1")
