"""Formulas that Praat evaluates, what they may not do, and their place in the history."""

import pytest

from tests.script.parselmouth.test_commands import GRID, RAMP

# The other objects come first, so that no id is the same on both sides.
SETTING = (
    'Create Table with column names: "t", 1, "a b"',
    'Set numeric value: 1, "b", 7',
    'Create Sound from formula: "ramp", 1, 0, 1, 10, "100"',
    RAMP,
    "ids [1] = ramp",
    'Create Sound from formula: "out", 1, 0, 1, 10, "0"',
    "shift = 0.1",
    "gap = undefined",
    "system=2",
    "v# = { 0.1, 1 / 3 }",
    "m## = { { 1, 2, 3 }, { 4, 5, 6 } }",
    "a [3] = 30",
    'b ["it\'s"] = 40',
    'text$ = "\'" + "shift\' "" " + newline$',
)


@pytest.mark.parametrize(
    ("formula", "third_sample"),
    [
        ("Sound_ramp (x + shift)", 0.35),
        ("object [ramp, col] + object (ids [1], x) + Object_3 [col] + object [3].xmax", 1.75),
        ('object ["Sound ramp", 1, col] + Sound_ramp.nx', 10.25),
        ('Table_t [1, "b"] + self + Sound_out [1]', 14),
        ("v# [2] * 3 + m## [2, 1] + system", 7),
        ('if col = 3 then a [col] + b ["it\'s"] else 0 fi', 70),
        ("(gap = undefined) + length (text$)", 12),
        ('length ("Sound_none shift object [9]")', 27),
    ],
)
def test_a_formula_names_variables_and_objects(script, formula, third_sample):
    printed = script(*SETTING, f"Formula: ~ {formula}", "appendInfo: Sound_out [3]")
    assert float(printed) == pytest.approx(third_sample)


def test_a_formula_sees_the_variables_of_its_procedure(script):
    printed = script(
        "@make: 4",
        "procedure make: .gain",
        "    .a [1] = 2",
        '    Create Sound from formula: "a", 1, 0, 1, 10, ~ .gain * make.gain * .a [1]',
        "endproc",
        "appendInfoLine: Sound_a [1]",
    )
    assert printed == "32\n"


@pytest.mark.parametrize(
    "formula",
    [
        'runSystem ("echo > ran")',
        'runSystem_nocheck: "echo > ran"',
        'runSubprocess ("touch", "ran")',
        'runScript ("other.praat")',
        'evaluate ("run" + "System (""echo > ran"")")',
        "do (title$, 1)",
        'writeFile ("ran", 1)',
    ],
)
def test_a_formula_cannot_reach_the_system(script, formula):
    assert "--allow-system" in script.refuses(RAMP, f"Formula: ~ {formula}")
    assert "--allow-system" in script.refuses(RAMP, f"Formula... {formula}")
    assert not (script.folder / "ran").exists()


def test_it_can_when_allowed(script):
    script(RAMP, 'Formula: ~ runSystem ("echo yes > ran")', options="--allow-system")
    assert (script.folder / "ran").exists()


def test_labels_stay_text(script):
    label = "I do (not) know: Sound_a, do:"
    assert script(GRID, f'Set interval text: 1, 1, "{label}"', "Get label of interval: 1, 1") == (
        label + "\n"
    )


@pytest.mark.parametrize(
    "line", ["Buttons", 'Open Praat script: "a"', 'do ("system echo formula", "1")']
)
def test_praats_own_program_is_out_of_reach(script, line):
    assert "line 1" in script.refuses(line)


@pytest.mark.parametrize("save", ['Save as WAV file: "{}"', "Write to text file... {}"])
def test_a_save_never_replaces_a_workspace(script, save):
    script.shell("create-iris-example")
    script.shell("-w study/other create-iris-example")
    assert "is the workspace" in script.refuses(RAMP, save.format("../workspace.knnpraat"))
    assert "is a workspace" in script.refuses(RAMP, save.format("other"))


def test_keep_stores_our_types_and_names_the_rest(script):
    result = script.result(RAMP, "Down to Matrix", GRID, options="--keep")
    assert "cannot hold Sound ramp and TextGrid words" in result.stderr
    assert [it["type"] for it in script.shell.json("list")["objects"]] == ["Matrix"]


def test_the_history_replays_to_the_same_objects(script):
    shell = script.shell
    shell("create-iris-example")
    shell("undo")  # so that ids differ in the replay
    script(RAMP, 'Save as WAV file: "a.wav"')
    script(
        'ramp = Read from file: "a.wav"',
        "gain [1] = randomUniform (1, 2)",
        'Create Sound from formula: "noise", 1, 0, 1, 10, ~ randomGauss (0, gain [1])',
        "Formula: ~ self + Sound_a (x) + object [ramp, col] + object (ramp, x) + Object_'ramp' (x)",
        "Get number of samples",
        "Multiply... 2",
        "Down to Matrix",
        "To TableOfReal",
        "Normalize rows: 1",
        "Create iris data set",
        'Rename: "flowers"',
        "To Covariance",
        "To TableOfReal (random sampling): 5",
        'Rename: "drawn"',
        options="--keep --seed 5",
    )
    kept = ["Matrix:noise", "TableOfReal:noise", "drawn"]
    objects = [shell.object(name) for name in kept]
    shell.write("replay.praat", shell("history --script").stdout)
    shell.workspace.unlink()
    shell("run replay.praat --keep")
    assert [shell.object(name) for name in kept] == objects


def test_the_history_replays_an_object_that_differs_from_cell_to_cell(script):
    shell = script.shell
    shell("create-iris-example")
    shell("undo")  # so that ids differ in the replay
    script(
        'source [0] = Create Sound from formula: "even", 1, 0, 1, 4, "10"',
        'source [1] = Create Sound from formula: "odd", 1, 0, 1, 4, "20"',
        'Create Sound from formula: "mixed", 1, 0, 1, 4, ~ object [source [col mod 2], col]',
        "Down to Matrix",
        options="--keep",
    )
    shell.write("replay.praat", shell("history --script").stdout)
    shell.workspace.unlink()
    shell("run replay.praat --keep")
    assert shell.object("mixed").values.tolist() == [[20, 10, 20, 10]]
