"""What the corpus cannot show, because Praat has no such limit, note or object."""

import numpy as np
import pytest

from knnpraat import KnnPraatError
from knnpraat.commands.praat import columns, info, matrices, table_editing, table_of_real_editing
from knnpraat.objects import KNN, Configuration, FeatureWeights, PatternList, Table

TABLE = 'Create Table with column names: "t", 2, "vowel F1"'
REAL = 'Create TableOfReal: "t", 2, 3'
PATTERNS = 'Create PatternList: "p", 3, 2'


@pytest.mark.parametrize(
    "line",
    [
        'Create TableOfReal: "t", 1e12, 2',
        'Create TableOfReal: "t", 1e5, 1e5',
        'Create PatternList: "p", 1e300, 1',
        'Create Table with column names: "t", 1e12, "a"',
        'Create Table without column names: "t", 0, 1e12',
    ],
)
def test_absurd_sizes_are_refused_with_the_limit(run, line):
    assert "2,000,000 rows or columns and 50,000,000 cells" in run.refuses(line)


@pytest.mark.parametrize(
    ("start", "line", "cause"),
    [
        (TABLE, 'Get value: 3, "F1"', "no row 3: the object has 2 rows"),
        (TABLE, 'Set numeric value: 1, "f1", 5', 'Did you mean "F1"?'),
        (TABLE, "Get column label: 3", "no column 3"),
        (TABLE, "Insert row: 4", "at most 3"),
        (TABLE, 'Insert column: 4, "F2"', "at most 3"),
        (TABLE, 'Sort rows: " "', "at least one column"),
        (TABLE, 'Extract rows where: "self$"', "string expression"),
        (TABLE, 'Extract rows where column (number): "F1", "equal to", undefined', "undefined"),
        (TABLE, 'Extract rows where column (text): "F1", "matches (regex)", "("', '"("'),
        (REAL, "Get value: 1, 4", "no column 4: the object has 3 columns"),
        (REAL, "Set value: 3, 1, 0", "no row 3"),
        (REAL, 'Get column mean (label): "F1"', 'no "F1" column label'),
        (REAL, 'Extract row ranges: "1:1000000000000"', "no row 1000000000000"),
        (REAL, 'Extract row ranges: "0"', "no row 0"),
        (REAL, 'Extract column ranges: "1-2"', '"1-2" is no range of columns'),
        (REAL, 'Extract rows where: "0"', "No row matches"),
        (PATTERNS, "Set value: 1, 1, undefined", "undefined"),
        (PATTERNS, "Set value: 1, 1, 1e200", "at most 1e+150"),
        (PATTERNS, 'Formula: "1e200"', "at most 1e+150"),
    ],
)
def test_a_refusal_names_its_cause(run, start, line, cause):
    assert cause in run.refuses(start, line)


def test_tables_with_other_columns_are_not_appended(run):
    other = 'Create Table with column names: "u", 1, "F1 vowel"'
    assert "vowel and F1, and another F1 and vowel" in run.refuses(
        TABLE, other, "plusObject: 1", "Append"
    )


def test_a_formula_that_fails_halfway_changes_nothing(run):
    failing = 'nocheck Formula: "if row = 1 then 5 else ""text"" fi"'
    assert run(REAL, failing, "Get value: 1, 1").stdout.startswith("0 ")


def test_text_that_turns_into_ranks_is_pointed_out(run):
    result = run(TABLE, 'Set string value: 1, "F1", "NA"', 'Down to TableOfReal: "Vowel"')
    notes = " ".join(result.stderr.split())
    assert 'Column "F1" holds text, such as "NA"' in notes
    assert 'no column "Vowel"' in notes


def test_undefined_values_sort_last_and_ties_keep_their_order():
    table = Table(["F1", "id"], [["?", "a"], ["10", "b"], ["9", "c"], ["", "d"], ["9.0", "e"]])
    ordered = table_editing.sort_rows(table, columns=["F1"])
    assert [id for _, id in ordered.rows] == list("cebad")


def test_randomized_rows_depend_on_the_seed_alone():
    table = Table(["n"], [[str(number)] for number in range(6)])
    shuffled = table_editing.randomize_rows(table, seed=1)
    assert [n for (n,) in shuffled.rows] == list("214035")
    assert shuffled != table_editing.randomize_rows(table, seed=2)
    assert [n for (n,) in table.rows] == list("012345")


def test_new_rows_share_no_cells(run):
    printed = run(TABLE, 'Set string value: 1, "vowel", "a"', 'List: "no"').stdout
    assert printed == "vowel\tF1\na\t?\n?\t?\n"


def test_a_nominal_feature_takes_only_its_codes():
    patterns = PatternList.from_columns({"F1": [300, 700], "sex": ["f", "m"]})
    matrices.set_pattern_value(patterns, row=1, column=2, value=1)
    assert patterns.words(1) == ["m", "m"]
    for code in (2, 0.5, -1):
        with pytest.raises(KnnPraatError, match="nominal"):
            matrices.set_pattern_value(patterns, row=1, column=2, value=code)
    with pytest.raises(KnnPraatError, match="nominal"):
        matrices.apply_formula_to_patterns(patterns, formula=lambda *cell: 7.0)
    assert patterns.words(1) == ["m", "m"]


def test_features_from_a_table_of_real_match_by_position(run):
    printed = run(
        'real = Create TableOfReal: "t", 2, 2',
        'Formula: "row = col"',
        'Set column label (index): 1, "F1"',
        'Set column label (index): 2, "F2"',
        'Set row label (index): 1, "a"',
        'Set row label (index): 2, "i"',
        "To PatternList and Categories: 0, 0, 0, 0",
        'knn = To KNN Classifier: "knn", "Sequential"',
        "selectObject: real",
        'Extract column ranges: "2 1"',
        "To PatternList and Categories: 0, 0, 0, 0",
        "plusObject: knn",
        'Evaluate: 1, "Flat"',
    ).stdout
    assert printed.startswith("0 percent")


def test_a_configuration_loses_the_weight_of_a_removed_axis():
    points = Configuration(np.eye(3), axis_weights=np.array([1.0, 2.0, 3.0]))
    assert table_of_real_editing.remove_column(points, column=2).axis_weights.tolist() == [1, 3]


def test_sums_are_rounded_once_and_do_not_overflow():
    assert columns.mean(np.array([1e16, 1, -1e16, 1])) == 0.5
    assert np.isnan(columns.mean(np.array([1e308, 1e308])))
    assert np.isnan(columns.standard_deviation(np.array([1e308, -1e308])))


@pytest.mark.parametrize(
    ("item", "line"),
    [
        (KNN(PatternList([[1], [2]]), ["a", "i"]), "Size of instancebase: 2"),
        (FeatureWeights([1, 2, 3]), "Number of weights: 3"),
        (Configuration(np.zeros((3, 2))), "Number of points: 3\nNumber of dimensions: 2"),
    ],
)
def test_info_describes_the_types_of_knn(item, line):
    assert line in info.info(item).text
