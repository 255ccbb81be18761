"""`--json` carries the settings used and the notes."""

import json

from knnpraat.commands.registry import subcommands


def test_settings_are_those_used_whoever_gave_them(vowels):
    vowels("set-defaults vowels -k 7")
    settings = vowels.json("evaluate vowels test --vote Flat")["settings"]
    assert (settings["k"], settings["vote"], settings["emulate_praat"]) == (7, "flat", False)
    assert settings.keys() >= subcommands()["evaluate"][0].settings.keys()


def test_a_file_is_named_as_it_was_given_and_notes_go_both_ways(vowels):
    result = vowels("save vowels v.KNN --json")
    document = json.loads(result.stdout)
    assert document["settings"]["file"] == "v.KNN"
    assert document["notes"]
    assert result.stderr == "".join(f"Note: {it}\n" for it in document["notes"])
    assert vowels.json("list")["notes"] == []


def test_each_of_several_results_has_its_own_settings(vowels):
    vowels("copy vowels other")
    for name, k in (("vowels", 3), ("other", 5)):
        vowels(f"set-defaults {name} -k {k}")
    document = vowels.json("cross-validate vowels other --vote flat")
    assert [it["settings"]["k"] for it in document["results"]] == [3, 5]
    assert (document["settings"]["vote"], "k" in document["settings"]) == ("flat", False)


def test_the_workspaces_own_subcommands_have_them_too(vowels):
    assert vowels.json("show vowels --all")["settings"] == {"all": True}
    document = vowels.json("do --seed 4", "Erase all")
    assert document["settings"]["seed"] == 4
    assert "Erase all" in document["notes"][0]


def test_a_check_has_the_notes_of_its_lines(shell):
    lines = "[do 'Erase all' --json], variables: {settings.seed: 0}"
    document = shell.json("check", shell.write("w", f"workflows: [{{name: a, commands: {lines}}}]"))
    assert document["settings"]["record"] is False
    assert "Erase all" in document["notes"][0]


def test_a_method_that_was_left_open_is_told_as_it_was_worked_out(vowels):
    settings = vowels.json("get-accuracy-estimate vowels")["settings"]
    assert (settings["method"], settings["folds"]) == ("leave-one-group-out", 38)
    assert settings["validation"] == "leave-one-group-out by Speaker"
