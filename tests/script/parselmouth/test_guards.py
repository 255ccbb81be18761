"""Each fixed menu command and each function of Parselmouth's Praat is allowed on purpose, or not.

Praat has no list of either. But each is among the texts in its binary, and Praat can tell which.
"""

import re
from pathlib import Path

import numpy as np
import pytest

from knnpraat.script.functions import builtin_names
from tests.script.parselmouth.test_commands import GRID, RAMP

parselmouth = pytest.importorskip("parselmouth")

from knnpraat.script import pictures  # noqa: E402
from knnpraat.script.parselmouth import guards, praat  # noqa: E402

HERE = Path(__file__).parent


def reviewed(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return {line for line in lines if line and not line.startswith("#")}


@pytest.fixture(scope="module")
def texts():
    """The short ASCII texts in the binary, which holds them as UTF-32."""
    binary = Path(parselmouth.__file__).read_bytes()
    codes = np.frombuffer(binary, "<u4", len(binary) // 4)
    narrow = np.where(codes < 127, codes, 1).astype(np.uint8).tobytes().decode()
    return set(re.findall(r"(?<![ -~])[ -~]{1,70}(?=\0)", narrow))


def endings(texts, pattern):
    """A linker may keep a text only as the end of a longer one."""
    return {found for text in texts for found in re.findall(f"(?=({pattern})$)", text)}


def candidate_names(texts):
    """Long endings are left out for speed. Whatever is missed here is refused all the same."""
    whole = {it for it in texts if re.fullmatch(r"[a-z]\w*[$#]*", it)}
    return whole.union(guards.NO_EFFECT, builtin_names()) | endings(whole, r"[a-z]\w{0,7}[$#]*")


def is_fixed_command(title):
    """With dots, it gets arguments that no command takes."""
    try:
        praat.call(title.removesuffix("..."), *[np.zeros((1, 1))] * 50 * title.endswith("..."))
    except praat.NotAvailable:
        return False
    except praat.KnnPraatError:
        pass
    return True


def may_go_to_praat(title):
    """A command that is skipped or refused is never even looked up there."""
    if handler := pictures.handler(title):
        return handler in (pictures._draw, pictures._ask, pictures._save)
    return guards.works_on_objects(title)


def test_the_lists_are_for_this_praat():
    assert (parselmouth.VERSION, parselmouth.PRAAT_VERSION) == ("0.4.7", "6.1.38")


def test_each_fixed_menu_command_is_allowed_on_purpose_or_refused(texts, shell):
    titles = endings(texts, r"[A-Z1-9].*")
    assert {"Quit", "Print...", "PostScript settings...", "Add menu command..."} <= titles
    let_through = {it for it in titles if may_go_to_praat(it.removesuffix("..."))}
    assert set(filter(is_fixed_command, let_through)) == reviewed("allowed-menu-commands.txt")


def test_each_function_is_allowed_on_purpose_or_refused(texts):
    names = candidate_names(texts)
    functions = set(filter(praat.knows_word, names))
    assert functions & guards.NO_EFFECT == reviewed("allowed-functions.txt")
    refused = functions - guards.NO_EFFECT
    assert {"runSystem", "tryToWriteFile", "do", "evaluate$", "createDirectory"} <= refused
    assert [it for it in refused if guards._effect_in(f"1 + {it} (1)") != it] == []


@pytest.mark.parametrize(
    "printing", ["nocheck Print", "nocheck Print...", 'nocheck do ("Print", 1)']
)
def test_printing_runs_no_program(script, printing):
    settings = 'PostScript settings: "finest", "A4", "portrait", 1.0, "touch RAN # %s", "automatic"'
    assert "Only commands that create" in script.refuses(settings)
    script(f"nocheck {settings}", printing)
    assert list(script.shell.folder.rglob("RAN")) == []


@pytest.mark.parametrize(
    "line",
    [
        'Formula: ~ tryToWriteFile ("../workspace.knnpraat")',
        'Formula... tryToWriteFile ("../workspace.knnpraat")',
        'Multiply... tryToWriteFile ("../workspace.knnpraat")',
        'Get energy... "tryToWriteFile (""../workspace.knnpraat"")" 0',
        f'{GRID}\nSet interval text... tryToWriteFile("../workspace.knnpraat") 1 a',
        f'{GRID}\nSet interval text... 1\u00a0"1 + tryToWriteFile (f$)" a',
        'do ("Formula... tryToWriteFile (f$) ;", 1)',
    ],
)
def test_no_formula_empties_the_workspace(script, line):
    script.shell("create-iris-example")
    error = script.refuses(RAMP, 'f$ = "../workspace.knnpraat"', line)
    assert "--allow-system" in error or "Only commands that create" in error


def test_praat_substitutes_nothing_in_an_old_style_call(script):
    name = '"tryTo\'" + "none$\'WriteFile"'
    script.refuses(RAMP, 'none$ = ""', f"f$ = {name}", "Multiply... 'f$' (\"ran\")")
    assert not (script.folder / "ran").exists()


def test_a_call_without_its_arguments_does_nothing(script):
    printed = script(RAMP, "nocheck Multiply", "nocheck Multiply...", "appendInfo: Sound_ramp [3]")
    assert printed == "0.25"


@pytest.mark.parametrize("label", ["a:", "word: do (it)", "Sound_ramp ramp object [1]"])
def test_a_label_is_no_formula(script, label):
    old = f"Set interval text... 1 1 {label}"
    assert script(RAMP, GRID, old, "Get label of interval: 1, 1") == label + "\n"
