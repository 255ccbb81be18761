"""The Tab key."""

import os
import re
import shutil
import subprocess
import sys

import pytest
from click.shell_completion import ShellComplete

from knnpraat.cli.main import cli
from tests.samples import ROOT


def offered(line):
    *words, begun = line.split(" ")
    found = ShellComplete(cli, {}, "knnpraat", "").get_completions(words, begun)
    return [it.value if it.type == "plain" else f"<{it.type}>" for it in found]


def test_commands_choices_and_objects(vowels):
    vowels("-w other.knnpraat create-knn --name elsewhere")
    expected = {
        "get-acc": ["get-accuracy-estimate"],
        "hist": ["history"],
        "evaluate --vot": ["--vote"],
        "evaluate --vote fl": ["flat"],
        "show t": ["train", "test"],
        "rename v": ["vowels"],
        "select KNN:": ["KNN:vowels"],
        "shuffle ": ["vowels"],
        "-w other.knnpraat shuffle ": ["elsewhere"],
        "save vowels t": ["train", "test"],
        "save vowels ./": ["<file>"],
        "import ": ["<file>"],
    }
    assert {line: offered(line) for line in expected} == expected


def test_train_and_classify_take_objects_and_files(vowels):
    vowels.write("vowels.csv", "")
    (vowels.folder / "tables").mkdir()
    assert offered("classify vowels vow") == ["vowels", "vowels.csv"]
    assert offered("train t") == ["train", "test", "tables/"]
    assert offered("train ta") == offered("train vow") == ["<file>"]
    assert offered("evaluate vow") == ["vowels"]


def test_it_neither_makes_a_workspace_nor_minds_a_damaged_one(shell):
    assert offered("show ") == []
    assert not shell.workspace.exists()
    shell.workspace.write_text("x", encoding="utf-8")
    assert offered("show ") == []
    assert offered("train ") == ["<file>"]


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("bash"), reason="needs a new bash")
def test_in_bash_with_the_manuals_line_a_name_stays_one_word(shell):
    name = "my *ɛ̃ $(echo x) it's r\\"
    shell("create-knn --name", name)
    program = shell.folder / shell.write(
        "knnpraat", f'#!/bin/sh\n"{sys.executable}" -m knnpraat "$@"'
    )
    program.chmod(0o755)
    manual = (ROOT / "docs/workspace.md").read_text(encoding="utf-8")
    script = f"""
        {re.search("eval .*", manual)[0]}
        COMP_WORDS=(knnpraat show my) COMP_CWORD=2
        _knnpraat_completion knnpraat
        eval "printf '<%s>' ${{COMPREPLY[*]}}"
    """
    path = {"PATH": f"{shell.folder}:{os.environ['PATH']}"}
    done = subprocess.run(["bash", "-c", script], env=os.environ | path, capture_output=True)
    assert done.stdout.decode() == f"<{name}>", done.stderr


@pytest.mark.parametrize(
    ("pieces", "replacements"),
    [
        ("show|Categories|:", ["train", "test"]),
        ("show|Categories|:|tr", ["train"]),
        ("evaluate|--vote|=|fl", ["flat"]),
        ("evaluate|--priors|=", ["data", "equal"]),
        ("evaluate|KNN|:|vowels|--vote|=|flat|te", ["test"]),
        ("--workspace|=|workspace.knnpraat|shuffle|KNN|:|vowels|", ["vowels"]),
    ],
)
def test_bash_cuts_words_at_colons_and_equals_signs(vowels, monkeypatch, pieces, replacements):
    monkeypatch.setenv("_KNNPRAAT_COMPLETE", "bash_complete")
    monkeypatch.setenv("COMP_WORDS", "\n".join(["knnpraat", *pieces.split("|")]))
    monkeypatch.setenv("COMP_CWORD", str(pieces.count("|") + 1))
    assert vowels("").stdout.split() == [f"plain,{it}" for it in replacements]
