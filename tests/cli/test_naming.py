"""Which objects a command line means, and what is said when it means none."""

import pytest


def test_ids_types_and_bare_names_mean_the_same(vowels):
    answers = [
        vowels.json(f"evaluate {objects} -k 3")
        for objects in (
            "vowels test",
            "5 3 4",
            "KNN:vowels Pattern:test categories:test",
            "test vowels",
        )
    ]
    assert all(answer == answers[0] for answer in answers)


def test_without_objects_a_command_takes_the_selection(vowels):
    assert vowels("get-size-of-instance-base").stdout == "760 units\n"
    vowels("plus test")
    vowels("minus Categories:test")
    assert [it["id"] for it in vowels.json("list")["objects"] if it["selected"]] == [3, 5]
    assert vowels.json("to-categories")["created"] == [
        {"id": 6, "type": "Categories", "name": "vowels_test"}
    ]
    vowels("evaluate vowels test")
    assert [it["id"] for it in vowels.json("list")["objects"] if it["selected"]] == [6]


def test_the_newest_of_a_type_counts(vowels):
    vowels("create-knn --name vowels")
    assert vowels("get-size-of-instance-base vowels").stdout == "0 units\n"
    assert vowels("get-size-of-instance-base 5").stdout == "760 units\n"


def test_a_number_that_is_one_objects_id_and_anothers_name_is_refused(vowels):
    vowels("rename test 1")
    for line in ("to-categories vowels 1", "remove 1"):
        assert "id of PatternList:train and the name of Categories:1" in vowels.refuses(line)
    vowels("rename PatternList:1 3")
    assert vowels.json("show 3")["id"] == 3
    assert vowels.json("show Categories:1")["id"] == 4


def test_the_reading_with_the_fewest_objects_is_taken(vowels):
    vowels("create-feature-weights --name vowels --weights 1,0,0,0")
    plain = vowels.json("get-accuracy-estimate vowels")
    assert plain == vowels.json("get-accuracy-estimate KNN:vowels")
    assert plain != vowels.json("get-accuracy-estimate KNN:vowels FeatureWeights:vowels")


def test_a_draw_lists_the_readings(vowels):
    error = vowels.refuses("to-knn-classifier train test")
    assert "PatternList:train Categories:test or Categories:train PatternList:test" in error


def test_a_misfit_says_what_is_needed_given_and_possible(vowels):
    error = vowels.refuses("get-accuracy-estimate train")
    assert "needs a KNN and optionally a FeatureWeights" in error
    assert "got PatternList train and Categories train" in error
    assert "to-knn-classifier" in error
    vowels("select train")
    assert "Name or select only PatternList train." in vowels.refuses("normalize")


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("evaluate vowls test", 'no object "vowls". Did you mean "vowels"?'),
        ("show KNN:vowel", 'Did you mean "KNN:vowels"?'),
        ("show 99", 'no object "99"'),
        ("get-accuracy-estimate -k 760 --method leave-one-out", "k is 760, and 759 instances"),
        ("get-accuracy-estimate -k 0", "Please select a value of k of at least 1, not 0"),
        ("shuffle --seed -1", "from 0 to 4294967295, not -1"),
        ("prune --noise nan", "from 0 to 1, not --undefined--"),
        ("create-feature-weights --number-of-weights 3 --weights 1,2", "is 3, but 2 weights"),
        ("create-feature-weights --weights 1,inf", "Weight 2 is inf"),
    ],
)
def test_bad_input_is_refused_with_its_values(vowels, line, error):
    assert error in vowels.refuses(line)


def test_a_command_on_several_objects_of_one_type_runs_on_each(vowels):
    vowels("copy vowels twin")
    made = vowels.json("extract-output-categories vowels twin")["created"]
    assert [it["name"] for it in made] == ["vowels_output", "twin_output"]
    vowels("prune twin --noise 0")
    sizes = [it["size"] for it in vowels.json("prune vowels twin --redundancy 0")["results"]]
    assert sizes == [vowels.object(name).size for name in ("vowels", "twin")]


def test_the_manuals_title_works_as_a_subcommand(vowels):
    by_title = vowels.json('"get ACCURACY estimate..." -k 5 --vote "Inverse distance"')
    assert by_title == vowels.json("get-accuracy-estimate -k 5 --vote inverse-distance")
    assert "Output" in vowels('"To Categories..." PatternList:test -k 2').stdout


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("get-acuracy-estimate", 'Did you mean "get-accuracy-estimate"?'),
        ('"Get number of rows"', "knnpraat do"),
        ("evaluate --vote loud", "inverse-distance"),
        ("evaluate -k many", "many"),
        ("create-feature-weights --weights 1,x", '"1,x" is not a list of numbers'),
        ("list -w study.knnpraat", "knnpraat -w FILE list"),
    ],
)
def test_wrong_usage_exits_with_2(shell, line, hint):
    result = shell.attempt(line)
    assert result.exit_code == 2
    assert hint in result.stderr
