"""`knnpraat check`, through the command line."""

import json
import os
import shutil
import textwrap
import time
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tests.samples import ROOT

WRITES = 'writeFileLine: "answers.tsv", "a", tab$, 1.5'
FILES = "files: {answers.tsv: expected.tsv}"


@pytest.fixture
def lab(shell):
    """Writes `lab/workflows.yaml` with one workflow for a script, away from the current folder."""
    folder = shell.folder / "lab"
    folder.mkdir()

    def write(script, keys):
        shell.write("lab/s.praat", textwrap.dedent(script))
        keys = textwrap.indent(keys, "    ")
        shell.write("lab/w.yaml", f"workflows:\n  - name: one\n    script: s.praat\n{keys}\n")
        return folder

    return write


def passes(shell, options=""):
    return shell(f"check lab/w.yaml {options}")


def failure(shell, options=""):
    result = shell.attempt(f"check lab/w.yaml {options}")
    assert result.exit_code == 1, result.output
    assert "FAILED" in result.stdout
    return result.stdout


def commands(shell, *lines, **keys):
    workflow = {"name": "one", "commands": list(lines), "output": "e.out", **keys}
    shell.write("lab/w.yaml", yaml.safe_dump({"workflows": [workflow]}))


def files_in(folder):
    return {it.name: it.read_bytes() for it in folder.iterdir() if it.is_file()}


def test_the_examples_pass(shell):
    for folder in ("data", "scripts"):
        shutil.copytree(ROOT / folder, folder)
    report = json.loads(shell.attempt("check scripts/workflows.yaml --json").stdout)
    problems = [problem for it in report["workflows"] for problem in it["problems"]]
    if not find_spec("parselmouth"):
        problems = [it for it in problems if "Parselmouth" not in it]
    assert problems == []
    assert report["passed"] >= 6
    assert not shell.workspace.exists()


def test_record_then_check_then_a_change(shell, lab):
    script = 'writeInfoLine: "ɛ̃"\nappendInfoLine: "Correct: ", {}\n' + WRITES
    keys = "output: expected/s.out\nfiles: {answers.tsv: expected/answers.tsv}"
    folder = lab(script.format(96), keys)
    assert "--record" in failure(shell)
    passes(shell, "--record")
    assert files_in(folder / "expected") == {
        "s.out": "ɛ̃\nCorrect: 96\n".encode(),
        "answers.tsv": b"a\t1.5\n",
    }
    assert passes(shell).stdout == "ok     one\n1 passed, 0 failed.\n"
    lab(script.format(95), keys)
    assert [line[7:] for line in failure(shell).splitlines()[2:-1]] == [
        "@@ line 1",
        "  ɛ̃",
        "- Correct: 96",
        "+ Correct: 95",
    ]
    assert sorted(files_in(folder)) == ["answers.tsv", "s.praat", "w.yaml"]


def test_it_goes_on_after_a_failure_and_reports_all(shell, lab):
    lab('exitScript: "<bad> & ""odd"" ]]> ", unicode$ (27), unicode$ (65535)', "")
    shell.write("lab/good.praat", "x = 1")
    shell.write(
        "lab/w.yaml",
        """
        workflows:
          - &first {name: "stops \\e<", script: s.praat, variables: {x: 1}}
          - {<<: *first, name: absent, script: absent.praat}
          - {<<: *first, name: good, script: good.praat}
        """,
    )
    result = shell.attempt("check lab/w.yaml --json --junit reports/junit.xml")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["passed"], report["failed"]) == (1, 1, 2)
    assert [it["passed"] for it in report["workflows"]] == [False, False, True]
    suite = ElementTree.parse("reports/junit.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("3", "2")
    assert [case.get("name") for case in suite] == ["stops \\x1b<", "absent", "good"]
    assert 's.praat, line 1: <bad> & "odd" ]]> \\x1b\\uffff' in suite[0].find("failure").text
    assert "no file absent.praat" in suite[1].find("failure").get("message")


@pytest.mark.parametrize(
    ("expected", "printed", "tolerance", "same"),
    [
        ("k=5: 87.24%", "k=5: 87.25%", "0.01", True),
        ("k=5: 87.24%", "k=5: 87.26%", "0.01", False),
        ("(0.3,1e-12)", "(0.30000000000000004,0)", "1e-9", True),
        ("-0.000", "0.000", "1e-9", True),
        ("-1", "1", "1", False),
        ("F1 3", "F2 3", "2", False),
        ("Yes 1", "yes 1", "1", False),
        ("1 2", "1  2", "1", False),
        ("1 2", "1", "5", False),
        ("0", "--undefined--", "1", False),
        ("01", "1", None, False),
        ("a\nb", "a", "1", False),
    ],
)
def test_numbers_are_within_the_tolerance_and_text_is_exact(
    shell, lab, expected, printed, tolerance, same
):
    keys = "output: e.out" + (f"\ntolerance: {tolerance}" if tolerance else "")
    lab(f'writeInfoLine: "{printed}"', keys)
    shell.write("lab/e.out", expected + "\n")
    assert shell.attempt("check lab/w.yaml").exit_code == (0 if same else 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["", "\r\n"])
def test_files_as_windows_saves_them(shell, lab, encoding, end):
    folder = lab('writeInfoLine: "é", newline$, 2', r"output: .\e.out")
    (folder / "e.out").write_bytes(f"é\r\n2{end}".encode(encoding))
    text = (folder / "w.yaml").read_text(encoding="utf-8")
    (folder / "w.yaml").write_text(text, encoding=encoding, newline="\r\n")
    passes(shell)


def test_a_long_diff_is_cut_short_and_shows_both_sides(shell, lab):
    lab('for i to 5000\nappendInfoLine: i, if i > 3000 then " " else "" fi\nendfor', "output: e")
    shell.write("lab/e", "".join(f"{number}\n" for number in range(1, 5001)))
    shown = [line.strip() for line in failure(shell).splitlines()]
    assert len(shown) < 50
    assert {"@@ line 2999", "- 3001", "+ 3001·"} <= set(shown)


def test_binary_files_get_no_tolerance(shell, lab):
    script = 'Create TableOfReal: "t", 1, 1\nSet value: 1, 1, {}\nSave as binary file: "t.bin"'
    keys = "files: {t.bin: e.bin}\ntolerance: 100"
    lab(script.format(16), keys)
    passes(shell, "--record")
    passes(shell)
    lab(script.format(17), keys)
    assert "bytes differ" in failure(shell)


def test_values_are_taken_as_typed(shell, lab):
    lab(
        """
        form Test
            word A
            word B
            word C
            real D
            boolean E 0
        endform
        gap = undefined
        n [2] = 1 / 3
        """,
        "args: [01, no, 1.10, 1e-3, yes]\ntolerance: 1e-9\nvariables:\n"
        "  a$: 01\n  b$: no\n  c$: 1.10\n  d: 1e-3\n  e: {min: 1, max: 1}\n"
        "  gap: undefined\n  n[2]: 0.3333333333",
    )
    passes(shell)


@pytest.mark.parametrize(
    ("variables", "problem"),
    [
        ("size: 761", "size is 760, but must be 761."),
        ("size: {min: 800}", "must be at least 800."),
        ("size: {min: 0, max: 7e2}", "must be at least 0 and at most 7E+2."),
        ("gap: {max: 1}", "gap is --undefined--"),
        ("size: undefined", "size is 760"),
        ("label$: IY", 'label$ is "iy", but must be "IY".'),
        ("label: 1", 'no variable "label". Did you mean "label$"?'),
    ],
)
def test_wrong_variables(shell, lab, variables, problem):
    lab('size = 760\ngap = undefined\nlabel$ = "iy"', f"variables: {{{variables}}}")
    assert problem in failure(shell)


def test_the_seed_counts(shell, lab):
    script = "writeInfoLine: randomUniform (0, 1)"
    lab(script, "output: e.out\nseed: 010")
    passes(shell, "--record")
    assert shell("run lab/s.praat --seed 10").stdout == Path("lab/e.out").read_text("utf-8")


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ("", "expects nothing"),
        ("variables: {}", "expects nothing"),
        ("ouput: e.out", 'line 4: Unknown key "ouput". Did you mean "output"?'),
        ("output: a\noutput: b", 'line 5: "output" is given twice'),
        ("output:", "needs a value"),
        ("variables: {x: {mn: 1}}", 'Did you mean "min"?'),
        ("variables: {x: {}}", "needs a value"),
        ("variables: {x: '1,5'}", 'not "1,5"'),
        ("variables: {v#: 1}", "is a vector"),
        ("output: e\ntolerance: -1", "0 or more"),
        ("output: e\ntolerance: .nan", "must be a number"),
        ("output: e\nseed: 1.5", "whole number"),
        ("output: e\nemulate-praat: maybe", "true or false"),
        ("output: e\nargs: 1 Flat", "must be a list"),
        ("output: e\ncommands: [list]", "not both"),
        ("output: [e", "not YAML"),
        ("variables: &v {<<: *v}", "itself"),
        ("output: s.praat", "both a script and an expected file"),
        ("files: {a.tsv: ./a.tsv}", "both a result and an expected file"),
        ("files: {w.yaml: e}", "the list of workflows"),
        ("files: {../workspace.knnpraat: e}", "the workspace"),
    ],
)
def test_mistakes_in_the_file(shell, lab, keys, problem):
    folder = lab(WRITES, keys)
    before = files_in(folder)
    assert problem in shell.refuses("check lab/w.yaml --record")
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("# nothing", "is empty"),
        ("workflows: []", "no workflows"),
        ("workflow: []", 'Did you mean "workflows"?'),
        ("- name: a", "must consist of pairs"),
        ("workflows: [{script: s, output: e}]", 'no "name"'),
        ("workflows: [&a {name: a, script: s, output: e}, *a]", 'Two workflows are named "a"'),
        ("workflows: [{name: a, commands: [list], output: e, seed: 1}]", "goes with a script"),
        ("workflows: [{name: a, commands: [list], variables: {x: 1}}]", "Give a line --json"),
        ("workflows: [{name: a, commands: [-w x list], output: e}]", "scratch workspace"),
        ("workflows: [{name: a, commands: [do 'x], output: e}]", "no closing quotation"),
        ("workflows: [{name: a, commands: [do 'Prune: 1'], output: e}]", "Put it in quotes"),
        pytest.param("- " * 5000, "not a YAML file", id="deep"),
    ],
)
def test_mistakes_in_its_shape(shell, text, problem):
    assert problem in shell.refuses("check", shell.write("w.yaml", text))


def test_the_report_replaces_none_of_its_files(shell, lab):
    lab("x = 1", "variables: {x: 1}")
    assert "another name" in shell.refuses("check lab/w.yaml --junit lab/w.yaml")


@pytest.mark.parametrize(
    "script", ["x = 1", 'appendFile: "answers.tsv", ""', 'x$ = readFile$ ("answers.tsv")']
)
def test_a_file_from_before_never_passes(shell, lab, script):
    lab(script, FILES)
    for name in ("answers.tsv", "expected.tsv"):
        shell.write(f"lab/{name}", "a\t1.5\n")
    assert "answers.tsv" in failure(shell)


@pytest.mark.parametrize("options", ["", "--record"])
@pytest.mark.parametrize(
    ("script", "problem"),
    [("x = 1", "did not write answers.tsv"), ('Read from file: "answers.tsv"', "set aside")],
)
def test_an_input_among_the_files_stays(shell, lab, script, problem, options):
    folder = lab(script, FILES)
    shell.write("lab/answers.tsv", "my only copy")
    before = files_in(folder)
    assert problem in failure(shell, options)
    assert files_in(folder) == before


def test_what_a_run_replaces_is_kept_once(shell, lab):
    folder = lab(WRITES.replace("write", "append"), FILES)
    shell.write("lab/expected.tsv", "a\t1.5\n")
    for _ in range(2):
        shell.write("lab/answers.tsv", "my notes\n")
        passes(shell)
    passes(shell)
    assert [it.read_bytes() for it in folder.glob("*earlier*")] == [b"my notes\n"]


def test_ctrl_c_puts_the_file_back(shell, lab, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    folder = lab(WRITES, FILES)
    shell.write("lab/answers.tsv", "mine")
    before = files_in(folder)
    monkeypatch.setattr("knnpraat.workflows.checking.run_script", interrupt)
    assert shell.attempt("check lab/w.yaml").exit_code == 130
    assert files_in(folder) == before


def test_a_script_cannot_write_what_it_is_judged_by(shell, lab):
    lab('writeInfoLine: 1\nwriteFileLine: "e.out", 1', "output: e.out")
    assert "It wrote e.out" in failure(shell)


def test_a_workflow_that_stops_records_nothing(shell, lab):
    folder = lab('writeInfoLine: "half"\nassert 0', "output: e.out")
    shell.write("lab/e.out", "whole\n")
    assert "line 2" in failure(shell, "--record")
    assert files_in(folder)["e.out"] == b"whole\n"


def test_workflows_may_share_a_result_but_not_disagree_on_an_expected_file(shell, lab):
    folder = lab('form F\nword A\nendform\nwriteFile: "a", a$', "")
    text = "workflows:\n" + "".join(
        f"- {{name: {it}, script: s.praat, args: [{it}], files: {{a: e{it}}}}}\n" for it in "12"
    )
    shell.write("lab/w.yaml", text)
    for options in ("--record", "", ""):
        passes(shell, options)
    assert sorted(files_in(folder)) == ["a", "e1", "e2", "s.praat", "w.yaml"]
    shell.write("lab/w.yaml", text.replace("e2", "e1"))
    assert "differs from e1" in failure(shell, "--record")


def test_system_commands_need_leave(shell, lab):
    folder = lab('runSystem: "echo hi > ran"\nx = 1', "variables: {x: 1}")
    assert "--allow-system" in failure(shell)
    commands(shell, "run s.praat --allow-system")
    assert "--allow-system" in failure(shell, "--record")
    assert not (folder / "ran").exists()
    passes(shell, "--record --allow-system")
    lab('runSystem: "echo hi > ran"\nx = 1', "variables: {x: 1}")
    passes(shell, "--allow-system")


def test_commands_run_in_a_scratch_workspace(shell, lab, monkeypatch):
    folder = lab("", "")
    for workspace in ("lab/workspace.knnpraat", "workspace.knnpraat"):
        monkeypatch.setenv("KNNPRAAT_WORKSPACE", str(shell.folder / workspace))
        shell("create-knn")
    before = shell.workspace.read_bytes(), (folder / "workspace.knnpraat").read_bytes()
    shell.write("lab/my data.csv", "v,x\na,1\nb,2\n")
    lines = ["knnpraat import 'my data.csv' --label v", "save a.csv", "remove"]
    commands(shell, *lines, files={"a.csv": "e.csv"})
    passes(shell, "--record")
    passes(shell)
    assert b"Created PatternList my data (id 1)" in files_in(folder)["e.out"]
    assert before == (shell.workspace.read_bytes(), (folder / "workspace.knnpraat").read_bytes())


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("prune", "needs a KNN"),
        ("prnue", 'Did you mean "prune"?'),
        ("import -", "standard input"),
        ("check w.yaml", "cannot run a check"),
    ],
)
def test_a_command_that_fails(shell, lab, line, problem):
    commands(shell, line)
    shown = failure(shell, "--record")
    assert problem in shown
    assert f"knnpraat {line}" in shown


DATA = "v,x\na,1\nb,2\n"


@pytest.mark.parametrize(
    "reader",
    [
        "commands: [import data.csv], output: data.csv",
        "commands: [import ../lab/data.csv], output: e",
        "commands: [prnue, import data.csv], output: e",
        "script: s.praat, variables: {x: 1}",
    ],
)
def test_recording_never_replaces_what_any_workflow_reads(shell, lab, reader):
    folder = lab('x = length (readFile$ ("da" + "ta.c" + "sv")) > 0', "")
    shell.write("lab/data.csv", DATA)
    first = "{name: one, commands: [create-knn], output: data.csv}"
    shell.write("lab/w.yaml", f"workflows: [{first}, {{name: two, {reader}}}]")
    assert "A workflow reads data.csv" in failure(shell, "--record")
    assert files_in(folder)["data.csv"] == DATA.encode()


def test_recording_never_replaces_saved_objects_that_a_script_reads(shell, lab):
    script = """
        Read from file: "da" + "ta.knn" + "praat"
        Create Categories: "other"
        Save: "out.knnpraat"
    """
    folder = lab(script, "files: {out.knnpraat: data.knnpraat}")
    shell("create-knn")
    shell("save lab/data.knnpraat")
    before = files_in(folder)["data.knnpraat"]
    assert "A workflow reads data.knnpraat" in failure(shell, "--record")
    assert files_in(folder)["data.knnpraat"] == before


def test_neither_a_recording_nor_a_report_replaces_another_workspace(shell, lab):
    folder = lab("writeInfoLine: 1", "output: other.knnpraat")
    shell("-w lab/other.knnpraat create-knn")
    before = files_in(folder)
    assert "is a workspace" in failure(shell, "--record")
    assert files_in(folder) == before
    lab("x = 1", "variables: {x: 1}")
    assert "no report" in shell.refuses("check lab/w.yaml --junit lab/other.knnpraat")
    assert files_in(folder)["other.knnpraat"] == before["other.knnpraat"]


def test_a_report_replaces_only_a_report(shell, lab):
    folder = lab('x = length (readFile$ ("data.csv"))', "variables: {x: {min: 1}}")
    shell.write("lab/data.csv", DATA)
    assert "no report" in shell.refuses("check lab/w.yaml --junit lab/data.csv")
    assert files_in(folder)["data.csv"] == DATA.encode()
    for _ in range(2):
        passes(shell, "--junit report.xml")


@pytest.mark.parametrize(
    ("name", "expected", "written", "same"),
    [
        ("a.csv", "label\n0\n1", "label\n1\n1", False),
        ("a.csv", "label\ntone 1\nnone", "label\ntone 2\nnone", False),
        ("a.csv", 'w,label,x\n"a, b",0,1.5', 'w,label,x\n"a, b",1,1.5', False),
        ("a.csv", 'w,label,x\n"a, b",0,1.5', 'w,label,x\n"a, b",0,2', True),
        ("a.csv", "label;x\n0.0;1.5", "label;x\n1.0;1.5", False),
        ("a.tsv", "label\tx\ns1.5\t1", "label\tx\ns1.6\t1", False),
        ("a.tsv", "n\tx\n1\t2\n2\t2.5", "n\tx\n1\t3\n2\t2.5", True),
        ("a.tsv", "n\tx\n1\t0\n2\t-0.00", "n\tx\n1\t1e-17\n2\t0.00", True),
        ("a.txt", "0\t1.5", "1\t1.5", False),
        ("a.txt", "0 1.5\n1 2.5", "1 1.5\n1 2.5", False),
        ("a.txt", "0 1.5\n1 2.5", "0 1.6\n1 2.5", True),
        (
            "a.txt",
            "Mean 0.5\n\nRow  Label\n  1      0",
            "Mean 0.5\n\nRow  Label\n  1      1",
            False,
        ),
        ("a.txt", "Correct: 96\nTotal: 150", "Correct: 97\nTotal: 150", True),
        ("a.Categories", 'item [1]:\n    string = "0"', 'item [1]:\n    string = "1"', False),
    ],
)
def test_a_tolerance_is_for_measurements(shell, lab, name, expected, written, same):
    lab(f'writeFile: "{name}", readFile$ ("given")', f"files: {{{name}: e}}\ntolerance: 1")
    shell.write("lab/given", written)
    shell.write("lab/e", expected)
    assert shell.attempt("check lab/w.yaml").exit_code == (0 if same else 1)


def test_a_backslash_in_a_command_line_stays(shell, lab):
    (lab("", "") / "data").mkdir()
    shell.write("lab/data/t.csv", "v,x\nr\\,1\nr\\,2\nb1,3\n")
    lines = [r"import data\t.csv --label v --where v=r\ --json", r"import data\t.csv --where v:\d"]
    commands(shell, lines[0], lines[1] + " --json", variables={"1.rows": 2, "2.rows": 1})
    passes(shell, "--record")


@pytest.mark.parametrize(
    ("variables", "problem"),
    [
        ({"value": {"min": 90, "max": 99}, "3.value": 150, "2.created[1].name$": "f"}, None),
        ({"value": {"min": 99}}, "but must be at least 99."),
        ({"3.value": {"max": 99}}, "3.value is 150, but must be at most 99."),
        ({"2.created[1].name$": "g"}, 'is "f", but must be "g".'),
        ({"valeu": 1}, 'Did you mean "value"?'),
    ],
)
def test_what_command_lines_print_as_json_is_held_to_a_range(shell, lab, variables, problem):
    lines = ["to-knn-classifier --name f", "get-size-of-instance-base", "get-accuracy-estimate"]
    commands(shell, "create-iris-example", *(f"{it} --json" for it in lines), variables=variables)
    if problem:
        assert problem in failure(shell, "--record")
    else:
        passes(shell, "--record")


@pytest.mark.skipif(os.name == "nt", reason="Windows ends a process without a signal")
def test_sigterm_puts_the_file_back(shell, lab):
    folder = lab('createFolder: "begun"\nwhile 1\nendwhile', FILES)
    shell.write("lab/answers.tsv", "mine")
    before = files_in(folder)
    process = shell.start("check lab/w.yaml")
    while process.poll() is None and not (folder / "begun").exists():
        time.sleep(0.02)
    process.terminate()
    assert (process.communicate()[1], process.returncode) == ("", 130)
    assert files_in(folder) == before
