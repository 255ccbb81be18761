"""Praat's other commands and types, as a script meets them."""

import shutil
import subprocess
import sys

import pytest

from knnpraat import run_script
from tests.samples import ROOT

# Ten samples, at 0.05, 0.15, ..., 0.95 s, each with its time for a value.
RAMP = 'ramp = Create Sound from formula: "ramp", 1, 0, 1, 10, "x"'
GRID = 'grid = Create TextGrid: 0, 1, "words", ""'


def test_sound_to_vowel_prints_what_praat_printed(script):
    file = ROOT / "tests/files/recorded-scripts/sound-to-vowel.praat"
    assert script.shell("run", file).stdout == file.with_suffix(".out").read_text(encoding="utf-8")


def test_the_example_labels_a_new_speaker_and_leaves_nothing_behind(script):
    file = shutil.copy(ROOT / "scripts/label-sounds.praat", script.folder)
    result = script.shell("run", file)
    assert result.stdout.splitlines()[1:] == ["vowel: i e a o u", "predicted: i e a o u"]
    assert result.stderr == ""
    assert [it.name for it in script.folder.iterdir()] == ["label-sounds.praat"]


def test_foreign_objects_share_the_list_with_ours(script):
    printed = script(
        "Create iris data set",
        RAMP,
        'twin = Copy: "twin"',
        "Multiply: 2",
        'Rename: "double"',
        "To Spectrum: 1",
        "select all",
        'appendInfoLine: selected ("Sound"), " ", selected$ ("Spectrum"), " ", twin',
        'selectObject: "Sound ramp"',
        "Get value at sample number: 1, 3",
        "Remove",
        "select all",
        'appendInfoLine: numberOfSelected ("Sound"), " ", object [twin, 3]',
    )
    assert printed.splitlines() == ["2 double 3", "0.25 Pascal", "1 0.5"]


def test_info_gives_our_id_and_name(script):
    printed = script("Create iris data set", RAMP, 'Rename: "slope"', "Info")
    assert printed.splitlines()[:3] == ["Object id: 2", "Object type: Sound", "Object name: slope"]


def test_a_query_gives_a_number_a_text_or_a_vector(script):
    printed = script(
        RAMP,
        "n = Get number of samples",
        "n$ = Get number of samples",
        'late = Get value at time: 1, 5, "nearest"',
        GRID,
        "empty$ = Get label of interval: 1, 1",
        "yes = Is interval tier: 1",
        'Create Sound as pure tone: "tone", 1, 0, 0.1, 8000, 200, 0.2, 0.01, 0.01',
        "To Pitch: 0.02, 75, 600",
        "times# = List all frame times",
        'appendInfoLine: n, "|", n$, "|", late, "|", empty$, "|", yes, "|", size (times#)',
    )
    assert printed == "10|10 samples|--undefined--||1|4\n"


def test_a_query_that_makes_an_object_lists_it(script):
    printed = script(
        GRID,
        'points = Get starting points: 1, "is equal to", ""',
        'appendInfoLine: points, " ", selected$ ()',
    )
    assert printed.startswith("2 PointProcess ")


def test_expressions_see_into_a_foreign_object(script):
    printed = script(
        RAMP,
        GRID,
        'appendInfoLine: object [grid].xmax, " ", Sound_ramp.nx, " ", object [ramp, 1, 11]',
        'appendInfoLine: Sound_ramp (0.5), " ", object (ramp, 0.25), " ", Sound_ramp [3]',
        'Create simple Matrix: "m", 1, 10, ~ Sound_ramp [] + Sound_ramp [col]',
        "appendInfoLine: Matrix_m [1, 3]",
    )
    assert printed.splitlines() == ["1 10 0", "0.5 0.25 0.25", "0.5"]


def test_an_object_of_our_type_becomes_ours(script):
    script(
        'Create Sound as pure tone: "tone", 1, 0, 0.1, 8000, 200, 0.2, 0.01, 0.01',
        "To MFCC: 12, 0.015, 0.005, 100, 100, 0",
        'To TableOfReal: "no"',
        "To PatternList and Categories: 0, 0, 0, 0",
        options="--keep",
    )
    from parselmouth.praat import call

    tone = call("Create Sound as pure tone", "tone", 1, 0, 0.1, 8000, 200, 0.2, 0.01, 0.01)
    table = call(call(tone, "To MFCC", 12, 0.015, 0.005, 100, 100, 0), "To TableOfReal", False)
    values = script.shell.object("PatternList:tone").values
    assert values.tolist() == call(table, "To Matrix").values.tolist()


def test_one_of_ours_goes_over_alone_or_with_a_foreign_one(script):
    printed = script(
        "iris = Create iris data set",
        "To Discriminant",
        "plusObject: iris",
        'To ClassificationTable: "yes", "yes"',
        'To Confusion: "no"',
        "right = Get fraction correct",
        "appendInfoLine: right",
    )
    assert printed == "0.98\n"


def test_a_change_made_there_comes_back(script):
    printed = script(
        'Create simple Matrix: "m", 1, 2, "col"',
        "To TableOfReal",
        "Normalize rows: 5 ^ 1.5",
        "second = Get value: 1, 2",
        "appendInfoLine: fixed$ (second, 6)",
    )
    assert printed == "10.000000\n"


def test_a_pattern_list_keeps_its_additions(script, vowels):
    vowels("do", 'selectObject: "PatternList train"', 'Formula: "self / 5000"')
    before = vowels.object("PatternList:train")
    both = '"PatternList train", "Categories train"'
    learning = 'Learn: 1, 1e-7, "Minimum-squared-error"'
    vowels("do", f"selectObject: {both}", "To FFNet: 0, 0", f"plusObject: {both}", learning)
    assert vowels.object("PatternList:train") == before
    assert before.columns and before.groups


def test_a_save_with_a_foreign_object_says_what_it_drops(script, vowels):
    saving = vowels("do", RAMP, 'plusObject: "PatternList train"', 'Save as text file: "both"')
    assert "PatternList train: column names, groups" in saving.stderr


@pytest.mark.parametrize("name", ["KNN iris", "FFNet 4-3"])
def test_what_only_we_know_does_not_cross(script, name):
    error = script.refuses(
        "Create iris example: 0, 0",
        'minusObject: "FFNet 4-3"',
        'To KNN Classifier: "iris", "Sequential"',
        RAMP,
        f'plusObject: "{name}"',
        'Save as text file: "both"',
    )
    assert f"cannot take {name}" in error


def test_files_are_relative_to_the_script_and_known_to_the_run(script):
    file = script.folder / "files.praat"
    lines = [
        *(RAMP, 'Save as WAV file: "a.wav"', GRID, 'Set interval text: 1, 1, "ɛ"'),
        *("Write to text file... a b.TextGrid", "Create iris data set", "plusObject: grid"),
        *('Save as binary file: "both"', 'Read from file: "both"', "n = numberOfSelected ()"),
        *("Read from file... a b.TextGrid", "label$ = Get label of interval: 1, 1"),
        *('Read from file: "a.wav"', "name$ = selected$ ()"),
    ]
    variables, files = run_script(file, text="\n".join(lines))
    assert [variables[it] for it in ("n", "label$", "name$")] == [2, "ɛ", "Sound a"]
    assert files == {(script.folder / it).resolve() for it in ("a.wav", "a b.TextGrid", "both")}
    assert '"ɛ"' in (script.folder / "a b.TextGrid").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Extract part... 0.2 2*0.3 Hanning 1 yes", 'Extract part: 0.2, 0.6, "Hanning", 1, "yes"'),
        ('Extract part... 0 1 "Kaiser1" 1 0', 'Extract part: 0, 1, "Kaiser1", 1, "no"'),
        ("Formula... self * 2 + ramp", 'Formula: "self * 2 + ramp"'),
        ("Multiply... 1 + 2", "Multiply: 3"),
        ("Create Sound from formula... 7 Mono 0 1 9 7", 'Create Sound: "7", 0, 1, 9, "7"'),
    ],
)
def test_old_style_arguments_mean_the_same(script, old, new):
    shown = ("appendInfoLine: selected$ ()", "Get start time", "Get energy... 0 0")
    assert script(RAMP, old, *shown) == script(RAMP, new, *shown)


def test_old_style_choices_and_texts_may_hold_spaces(script):
    printed = script(
        GRID,
        'Set interval text... 1 1 say "5", object [1]',
        "Get label of interval... 1 1",
        'Count intervals where... 1 "starts with" say "5"',
    )
    assert printed.splitlines() == ['say "5", object [1]', '1 intervals containing say "5"']


def test_errors_carry_our_line(script):
    error = script.refuses(GRID, "# a remark", "Get label of interval: 3, 1")
    assert "test.praat, line 3:" in error and "tier number (3)" in error
    assert "Interval number" in script.refuses(GRID, "Get label of interval... 1")
    assert "If it takes arguments, give them" in script.refuses(RAMP, "To Pitch")
    error = script.refuses(RAMP, 'Formula: "self * gain"')
    assert "line 2: Unknown variable: « self * gain »." in error and "Script line" not in error


def test_an_unknown_title_gets_a_suggestion(script):
    assert 'Did you mean "Create iris example"?' in script.refuses("Create iris exampel: 0, 0")
    assert '"Prune" for Sound ramp' in script.refuses(RAMP, "Prune: 1, 1, 3")


def test_a_warning_becomes_a_note(script):
    assert "clipped" in script.result(RAMP, "Multiply: 9", 'Save as WAV file: "a.wav"').stderr


def test_random_numbers_follow_the_seed(script):
    noise = ('Create Sound from formula: "n", 1, 0, 1, 3, "randomGauss (0, 1)"', "Get energy: 0, 0")
    first = script(*noise, *noise)
    assert len(set(first.splitlines())) == 2
    assert first == script(*noise, *noise) != script(*noise, *noise, options="--seed 1")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        (RAMP, '"Create Sound from formula"'),
        ("Create iris exampel: 0, 0", 'Did you mean "Create iris example"?'),
        ('Read from file: "a.wav"', '"Read from file" needs Parselmouth for the Sound'),
    ],
)
def test_without_the_extra_the_error_says_how_to_get_it(shell, line, told):
    shell.write("a.wav", "RIFF0000WAVE")
    blocked = (
        "import sys; sys.modules['parselmouth'] = None; import knnpraat.__main__ as it; it.main()"
    )
    words = [sys.executable, "-c", blocked, "do", line]
    done = subprocess.run(words, capture_output=True, encoding="utf-8")
    assert done.returncode == 1
    assert told in done.stderr and 'pip install "praat-parselmouth' in done.stderr


def test_a_script_of_our_own_commands_does_not_import_parselmouth(shell):
    words = [sys.executable, "-X", "importtime", "-m", "knnpraat", "do", "Create iris data set"]
    report = subprocess.run(words, capture_output=True, encoding="utf-8", check=True).stderr
    assert "knnpraat.script" in report and " parselmouth" not in report


def test_praat_knows_the_trigraphs_that_are_not_phonetic(script):
    text = 'a$ = backslashTrigraphsToUnicode$ ("\\de\\ct")\n'
    assert script(text + "writeInfo: a$, unicodeToBackslashTrigraphs$ (a$)") == "δɔ\\de\\ct"


def test_an_old_style_call_rounds_only_where_praat_needs_a_whole_number(script):
    text = "Create Sound from formula... s 1 0 0.5 10 col\nx = Get value at sample number... 1 5/2"
    assert script(text + "\nn = Get number of samples\nprint 'x' 'n'") == "3 5"
