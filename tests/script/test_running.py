"""`run`, `do` and `run_script`: what surrounds the language."""

import re

import pytest

from knnpraat import run_script
from knnpraat.context import Context
from knnpraat.workspace.workspace import Workspace

IRIS = "Create iris example: 0, 0\nminusObject: 1\n"
FORM = """form Settings
    real Shift_(Hz) 0.5 (= half)
    natural Count 2
    boolean Loud no
    sentence Title two words
    optionmenu Colour 2
        option Dark red
        option Blue
endform
printline 'shift' 'count' 'loud' 'title$' 'colour' 'colour$'
"""
IRIS_KNN = """Create iris example: 0, 0
selectObject: "Pattern iris", "Categories iris"
To KNN Classifier: "iris", "Random"
"""
FIRST_VALUES = "Extract input Patterns\nGet value: 1, 1\nGet value: 2, 3\nGet value: 3, 3\n"


def test_a_form_takes_arguments_in_order_and_then_its_defaults(printed):
    assert printed(FORM) == "0.5 2 0 two words 2 Blue\n"
    assert printed(FORM, "-3", "4") == "-3 4 0 two words 2 Blue\n"
    assert printed(FORM, "1e3", "1", "yes", "", "dark red") == "1000 1 1  1 Dark red\n"


def test_a_form_may_be_written_with_colons(printed):
    form = (
        'form: "T"\nreal: "Time step (s)", "0.5"\nchoice: "C", 2\noption: "a"\noption: "b"\nendform'
    )
    assert printed(form + "\nprintline 'time_step' 'c$'") == "0.5 b\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["0,5"], 'line 2: The field "Shift" must be a number, not "0,5"'),
        (["5 kHz"], 'must be a number, not "5 kHz"'),
        (["1", "0"], "a whole number of at least 1"),
        (["1", "1.5"], "a whole number of at least 1"),
        (["1", "1", "maybe"], '"yes" or "no"'),
        (["1", "1", "1", "t", "Green"], '"Dark red" or "Blue", not "Green"'),
        (["1", "1", "1", "t", "Blue", "6"], "takes 5 arguments"),
    ],
)
def test_a_form_refuses_what_its_field_cannot_hold(refusal, arguments, cause):
    assert cause in refusal(FORM, *arguments)


def test_a_mistyped_option_is_no_argument(shell):
    result = shell.attempt("run", shell.write("s.praat", FORM), "--sed", "3")
    assert result.exit_code == 2
    assert "--sed" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_script_reads_the_same_however_it_was_saved(shell, encoding, ending):
    text = ending.join(["printline café", "... crème", "printline 2"])
    (shell.folder / "s.praat").write_bytes(text.encode(encoding))
    assert shell("run s.praat").stdout == "café crème\n2\n"


def test_paths_are_relative_to_the_script_and_written_files_are_reported(shell):
    (shell.folder / "study").mkdir()
    lines = [
        'writeFile: "a.txt", 1',
        'writeFile: "gone.txt", 1',
        'deleteFile: "gone.txt"',
        "Create iris data set",
        'Save as text file: "iris.TableOfReal"',
        'Read from file: "iris.TableOfReal"',
        "rows = Get number of rows",
    ]
    result = run_script(shell.write("study/s.praat", "\n".join(lines)))
    study = (shell.folder / "study").resolve()
    assert result.files == {study / "a.txt", study / "iris.TableOfReal"}
    assert result.variables["rows"] == 150


def test_python_gives_arguments_as_values_and_takes_the_output(shell):
    pieces = []
    result = run_script(shell.write("s.praat", FORM), [0.25, 3, True, 7, 1], output=pieces.append)
    assert "".join(pieces) == "0.25 3 1 7 1 Dark red\n"
    assert result.variables["colour$"] == "Dark red"


@pytest.mark.parametrize(
    "text", ["writeInfo: randomGauss (0, 1), randomBinomial (1000, 0.5)", IRIS_KNN + FIRST_VALUES]
)
def test_the_seed_settles_functions_and_commands(printed, text):
    assert printed(text) == printed(text, "--seed", 0) != printed(text, "--seed", 1)


def test_each_random_command_gets_a_fresh_seed_unless_it_names_one(printed):
    def twice(shuffle):
        each = f'selectObject: knn\nCopy: "c"\n{shuffle}\n'
        end = "writeInfo: objectsAreIdentical (knn + 1, knn + 2)"
        return printed(IRIS_KNN + "knn = selected ()\n" + each * 2 + end)

    assert (twice("Shuffle"), twice("Shuffle: 5")) == ("0", "1")


def test_the_iris_example_brings_its_network(printed):
    text = "Create iris example: 5, 0\nwriteInfo: selected$ (1), numberOfSelected ()\nRemove"
    assert printed(text) == "FFNet 4-5-33"


def test_notes_come_once_and_skipped_commands_last(shell):
    loop = "for i to 3\nGet optimized parameters: 1, 3, 1, 0.2\nDraw: 0\nPlay\nendfor"
    notes = shell("run", shell.write("s.praat", IRIS_KNN + loop)).stderr.splitlines()
    assert sum("optimistic" in note for note in notes) == 1
    assert notes[-1] == 'Note: Skipped what only draws or plays: "Draw" and "Play".'


@pytest.mark.parametrize("line", ['runSystem: "echo hi> ", "o.txt"', "system echo hi> o.txt"])
def test_system_commands_need_leave(shell, printed, refusal, line):
    assert "--allow-system" in refusal(line)
    assert not (shell.folder / "o.txt").exists()
    assert printed(line + '\nwriteInfo: readFile$ ("o.txt")', "--allow-system") == "hi\n"


def test_a_failed_system_command_stops_the_script_unless_unchecked(printed, refusal):
    assert "status 3" in refusal("system exit 3", "--allow-system")
    assert printed("system_nocheck exit 3\nprint on", "--allow-system") == "on"


def test_run_leaves_the_workspace_alone(shell, printed, refusal):
    printed("Create iris data set")
    assert not shell.workspace.exists()
    shell("do", "Create iris data set")
    assert printed("select all\nwriteInfo: numberOfSelected ()") == "0"
    assert "is the workspace" in refusal('writeFile: "workspace.knnpraat", 1')
    assert "is the workspace" in refusal("filedelete workspace.knnpraat")


def test_keep_stores_all_or_nothing(shell, printed, refusal):
    shell("do", 'Create TableOfReal: "t", 1, 1')
    refusal("Set value: 1, 1, 5\nCreate iris data set\nassert 0", "--keep")
    printed("Set value: 1, 1, 7", "--keep")
    assert shell("do", "Get value: 1, 1").stdout == "7 (value in column 1 of row 1)\n"


def test_do_says_what_the_workspace_cannot_hold(shell):
    assert "FFNet 4-3" in shell("do", "Create iris example: 0, 0").stderr
    listing = [(it["type"], it["selected"]) for it in shell.json("list")["objects"]]
    assert listing == [("PatternList", True), ("Categories", True)]


def test_json_holds_the_output_and_the_new_objects(shell):
    document = shell.json("do", "Create iris data set", "Get number of rows")
    assert document["output"] == "150 rows\n"
    assert document["created"] == [{"id": 1, "type": "TableOfReal", "name": "iris"}]


def test_an_error_names_a_setting_as_its_front_end_does(shell, refusal):
    shell.write("old.csv", "precious")
    assert 'Use "yes" for the setting "force"' in refusal('Create iris data set\nSave: "old.csv"')
    assert "add --allow-system" in refusal("system true")  # an option of the run itself


def test_a_formula_records_enough_to_be_replayed(shell):
    formula = ".a * v# [col] + b [1] + object [t, 1, 1] + TableOfReal_t.nrow + randomUniform (0, 1)"
    start = 't = Create TableOfReal: "t", 1, 1\nCreate TableOfReal: "u", 2, 2\n'
    values = "v# = {1, 2}\nb [1] = 4\nunused = randomUniform (0, 1)\n"
    first = Workspace(shell.workspace)
    text = f"{start}{values}@p: 3\nprocedure p: .a\nFormula: ~ {formula}\nendproc"
    run_script("first", text=text, workspace=first)
    recorded = first.steps[-1].settings["formula"]
    assert recorded["variables"] == {".a": 3, "v#": [1, 2], "b[1]": 4, "t": 1}
    assert recorded["objects"] == {"t": 1, "TableOfReal_t": 1}

    second = Workspace()
    seeding = f"random_initializeWithSeedUnsafelyButPredictably ({recorded['seed']})"
    text = f"{start}{values}.a = 3\n{seeding}\nFormula: ~ {recorded['text']}"
    run_script("second", text=text, seed=9, workspace=second)
    assert second.entries[2].object == first.entries[2].object


def test_no_script_replaces_another_workspace_either(shell, refusal):
    shell("do", "Create iris data set")
    other = shell.workspace.rename(shell.workspace.with_name("other.db"))
    before = other.read_bytes()
    for line in ('writeFile: "other.db", 1', "fileappend other.db 1", "filedelete other.db"):
        assert "is never replaced" in refusal(line)
    assert other.read_bytes() == before


@pytest.mark.parametrize(
    ("line", "notes"),
    [
        ("nowarn Evaluate: 1, 3", 0),
        ("score = nowarn Evaluate... 1 Flat", 0),
        ("nowarn Evaluate: 1, 3\nEvaluate: 1, 3", 1),
        ("nocheck nowarn Evaluate: 0, 3\nEvaluate: 1, 3", 1),
    ],
)
def test_nowarn_silences_the_notes_of_its_own_line(line, notes):
    told = []
    text = f'{IRIS}To KNN Classifier: "k", 2\nplusObject: 2, 3\n{line}'
    run_script("s", text=text, context=Context(note=told.append))
    assert len(told) == notes


@pytest.mark.parametrize(
    ("short", "full"),
    [
        ("Explain: 3", 'Explain: "3", 1, "Inverse squared distance"'),
        ("Explain: {3, 7}, 2", 'Explain: "3,7", 2, "Inverse squared distance"'),
        ("Explain... 3 2", "Explain... 3 2 Inverse squared distance"),
        ("minus 2\nCross-validate", 'minus 2\nCross-validate: "Leave one out", 1, 1'),
        ("minus 2\nSet defaults: 5\nCross-validate", "minus 2\nCross-validate: 1, 5, 1"),
    ],
)
def test_our_own_commands_need_no_settings_that_have_defaults(printed, short, full):
    start = f'{IRIS}To KNN Classifier: "k", 2\nplusObject: 2\n'
    assert printed(start + short) == printed(start + full) != ""


def test_a_dialogue_is_refused_with_the_remedy(refusal):
    assert "Ask for the values in a form" in refusal('beginPause: "Settings"')


def test_an_old_style_call_that_stops_short_is_told_what_it_takes(refusal):
    assert "takes 3 arguments" in refusal("Create TableOfReal... t 2")


def test_fields_named_like_keywords_can_be_read_between_quotes(printed):
    form = "form Range\nreal From 2\nreal To 5\nendform\n"
    assert printed(form + "span = 'to' - 'from'\nprint 'span'") == "3"


@pytest.mark.parametrize(("options", "version"), [([], "6138"), (["--emulate-praat"], "6109")])
def test_the_version_is_that_of_the_praat_on_offer(printed, options, version):
    assert printed("writeInfo: praatVersion", *options) == version


def test_a_vector_field_takes_its_default_or_a_list(printed, refusal):
    form = 'form: "T"\npositivevector: "Times", "(formula)", "to# (2)"\nendform\nwriteInfo: times#'
    assert (printed(form), printed(form, "0.5 3")) == ("1 2", "0.5 3")
    assert "greater than 0" in refusal(form, "1 -3")


def test_a_file_field_starts_from_the_folder_of_the_command_line(shell):
    (shell.folder / "study").mkdir()
    script = shell.write("study/s.praat", "form T\ninfile Data a.txt\nendform\nwriteInfo: data$")
    assert shell("run", script, "b.txt").stdout == (shell.folder / "b.txt").as_posix()
    assert shell("run", script).stdout == (shell.folder / "study/a.txt").as_posix()


@pytest.mark.parametrize(
    "line",
    [
        'runSubprocess: "touch", "RAN"',
        'x = evaluate ("runSystem (""touch RAN"")")',
        'x = evaluate ("deleteFile (""workspace.knnpraat"")")',
        'assert tryToWriteFile ("workspace.knnpraat")',
        'createFolder: "a"\nsetWorkingDirectory: "a"\nwriteFile: "../workspace.knnpraat", 1',
    ],
)
def test_no_function_leads_round_the_guards(shell, refusal, line):
    shell("create-iris-example")
    assert re.search("--allow-system|is the workspace|Assertion fails", refusal(line))
    assert not (shell.folder / "RAN").exists()
