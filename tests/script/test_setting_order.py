"""A script gives settings by position, so those of a release keep their places for good.

To pin what has been added, once the tests here pass: `python tests/script/test_setting_order.py`.
"""

from pathlib import Path

from knnpraat.commands.registry import script_commands, title_key
from knnpraat.objects import TYPES, PraatObject
from knnpraat.workspace.entry import Entry
from knnpraat.workspace.matching import choose

PINNED = Path(__file__).parents[1] / "files/setting-orders.tsv"


def present_orders():
    """A line for each command with settings: its title, a selection that picks it, its settings."""
    for command in {it for overloads in script_commands().values() for it in overloads}:
        kinds = [slot.kind for slot in command.slots if not slot.optional]
        types = [next(name for name in TYPES if issubclass(TYPES[name], it)) for it in kinds]
        if command.settings:
            yield f"{command.title}\t{' '.join(types)}\t{' '.join(command.settings)}\n"


def test_pinned_settings_keep_their_places():
    pinned, present = {}, {}
    for line in PINNED.read_text(encoding="utf-8").splitlines():
        title, types, settings = line.split("\t")
        selection = [Entry(0, "", TYPES[it], it, PraatObject) for it in types.split()]
        command = choose(script_commands()[title_key(title)], selection)
        pinned[title, types] = settings.split()
        present[title, types] = list(command.settings)[: len(settings.split())]
    assert pinned and present == pinned, "A new setting goes last."


if __name__ == "__main__":
    PINNED.write_text("".join(sorted(present_orders())), encoding="utf-8", newline="\n")
