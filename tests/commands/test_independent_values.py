"""Figures that users publish, worked out again with scikit-learn, statsmodels or a plain loop."""

import itertools

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from sklearn.model_selection import LeaveOneGroupOut, cross_val_predict
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from statsmodels.stats.multitest import multipletests

SPEAKERS, WORDS = 8, 6


@pytest.fixture
def study(shell):
    """Each speaker says each word twice. A tells the class, but misleads in two of the words."""
    random = np.random.RandomState(0)
    design = itertools.product(range(SPEAKERS), range(WORDS), "ab")
    table = pd.DataFrame(design, columns=["Speaker", "Word", "Class"])
    sign, noise = np.where(table["Class"] == "a", 1, -1), random.randn(4, len(table))
    table["A"] = sign * np.where(table["Word"] < 2, -1, 1) * (1 + table["Word"]) + noise[0] / 9
    table["B"], table["C"] = sign + noise[1], noise[2]
    table["Duration"] = 100 + 20 * table["B"] + 5 * noise[3]
    table["Word"] = "w" + table["Word"].astype(str)
    table.to_csv("study.csv", index=False)
    return table


def learn(shell, file, name, columns):
    shell(f"import {file} --name {name} {columns}")
    shell(f"to-knn-classifier --name {name} --scale none")


def held_out_answers(model, table, features, label, column):
    X, y = table[features], table[label]
    return cross_val_predict(model, X, y, groups=table[column], cv=LeaveOneGroupOut())


def mean_test(values, units, folds):
    """The mean, its 95 percent interval and p: cluster-robust, with Nadeau and Bengio's factor."""
    codes, names = pd.factorize(units)
    model = sm.OLS(np.asarray(values, float), np.ones(len(values)))
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": codes})
    mean, error = fit.params[0], fit.bse[0] * np.sqrt(1 + folds / (folds - 1))
    student = stats.t(len(names) - 1)
    return mean, mean + error * np.array(student.interval(0.95)), 2 * student.sf(abs(mean) / error)


def test_the_interval_of_an_rmse(shell, study):
    learn(shell, "study.csv", "d", "--label Duration --features B,C --group Speaker")
    found = shell.json("cross-validate KNN:d -k 3 --vote flat")
    answers = held_out_answers(KNeighborsRegressor(3), study, ["B", "C"], "Duration", "Speaker")
    mean, interval, _ = mean_test((answers - study["Duration"]) ** 2, study["Speaker"], SPEAKERS)
    # By the delta method, the logarithm of the root varies half as much as the mean, relatively.
    expected = np.sqrt(mean) * np.exp((interval - mean) / mean / 2)
    assert found["value"] == pytest.approx(np.sqrt(mean))
    assert found["interval"] == pytest.approx(expected)


def percent_right(study, features, column):
    answers = held_out_answers(KNeighborsClassifier(1), study, features, "Class", column)
    return 100.0 * (answers == study["Class"])


def test_holms_correction(shell, study):
    choices = {"a": ["A"], "b": ["B"], "c": ["C"], "bc": ["B", "C"], "ac": ["A", "C"]}
    for name, features in choices.items():
        columns = f"--label Class --group Speaker --features {','.join(features)}"
        learn(shell, "study.csv", name, columns)
    found = shell.json("compare a b c bc ac -k 1")["differences"]
    right = [percent_right(study, features, "Speaker") for features in choices.values()]
    pairs = itertools.combinations(right, 2)
    p_values = [mean_test(one - other, study["Speaker"], SPEAKERS)[2] for one, other in pairs]
    expected = multipletests(p_values, method="holm")[1]
    multiplied = np.sort(p_values) * np.arange(len(p_values), 0, -1)
    assert (np.sort(expected) > multiplied).any()  # so that the running maximum matters here
    assert [it["p_value"] for it in found] == pytest.approx(p_values)
    assert [it["p_holm"] for it in found] == pytest.approx(expected)


@pytest.mark.parametrize(("first", "wider"), [("A", "Word"), ("B", "Speaker")])
def test_compare_takes_the_wider_of_its_tests_by_speaker_and_by_word(shell, study, first, wider):
    # As A misleads in some words, B is now right for four speakers, and says nothing of the rest.
    telling = np.where(study["Class"] == "a", 50, 100) + study["C"]
    study["B"] = telling.where(study["Speaker"] < 4, study["C"])
    study.to_csv("study.csv", index=False)
    for name in (first, "C"):
        learn(shell, "study.csv", name, f"--label Class --group Speaker --features {name}")
    found = shell.json(f"compare {first} C -k 1 --hold-out Word")
    gains = percent_right(study, [first], "Word") - percent_right(study, ["C"], "Word")
    tests = {column: mean_test(gains, study[column], WORDS) for column in ("Speaker", "Word")}
    assert max(tests, key=lambda column: np.ptp(tests[column][1])) == wider
    mean, interval, p_value = tests[wider]
    assert [found["value"], *found["interval"]] == pytest.approx([mean, *interval])
    assert found["p_value"] == pytest.approx(p_value)


def test_a_labelling_that_scores_just_as_well_counts_against_the_true_one(shell):
    """Of the six ways to label two close pairs, two get all right, and none does better."""
    table = shell.write("pairs.csv", "F1,v\n0.5,a\n11.5,b\n1.5,a\n10.5,b\n")
    learn(shell, table, "pairs", "--label v --features F1")
    found = shell.json("cross-validate KNN:pairs -k 1 --method leave-one-out --permutations 299")
    assert found["value"] == 100
    low, high = stats.binom(299, 2 / 6).interval(0.999)
    assert (1 + low) / 300 <= found["p_value"] <= (1 + high) / 300


@pytest.mark.parametrize("queries", ["new.csv", "PatternList:new"])
@pytest.mark.parametrize(
    ("priors", "answer", "share"),
    # Three of the six a's and both b's vote: 3 against 2, or 3/6 against 2/2.
    [("data", "a", 3 / 5), ("equal", "b", 1 / (3 / 6 + 1))],
)
def test_classify_obeys_priors(shell, queries, priors, answer, share):
    rows = "1.5,a\n50.5,a\n2.5,a\n4.5,b\n51.5,a\n3.5,a\n5.5,b\n52.5,a\n"
    learn(shell, shell.write("rare.csv", f"F1,v\n{rows}"), "rare", "--label v --features F1")
    shell("import --name new", shell.write("new.csv", "F1\n0.5\n"))
    shell(f"classify KNN:rare {queries} -k 5 --vote flat --priors {priors} -o answers.csv")
    found = pd.read_csv("answers.csv").iloc[0]
    assert (found["answer"], found["share"]) == (answer, pytest.approx(share, abs=1e-3))


def filled(rows, donors, numeric, nominal):
    """Give each gap the mean of the five nearest donors that have the value."""

    def z_scores(table):
        return ((table[numeric] - donors[numeric].mean()) / donors[numeric].std(ddof=0)).to_numpy()

    rows, theirs = rows.copy(), z_scores(donors)
    for place, own in enumerate(z_scores(rows)):
        # Against an unknown z-score, the square to be expected is one's own plus the variance, 1.
        squares = np.where(np.isnan(theirs), own**2 + 1, (own - theirs) ** 2)
        apart = np.nansum(squares, axis=1) + (donors[nominal] != rows[nominal][place])
        for column in np.array(numeric)[np.isnan(own)]:
            nearest = apart[donors[column].notna()].nsmallest(5, keep="all").index
            rows.loc[place, column] = donors[column][nearest].mean()
    return rows


def test_filling_heeds_nominal_features_and_the_gaps_of_donors(shell):
    random, numeric = np.random.RandomState(0), ["A", "B", "C"]
    table = pd.DataFrame(random.randn(80, 4), columns=[*numeric, "y"])
    table["Sex"] = random.choice(["f", "m"], len(table))
    table[numeric] = table[numeric].mask(random.randint(0, 6, (len(table), 1)) == np.arange(3))
    known, new = table[:60], table[60:].reset_index(drop=True)
    known.to_csv("known.csv", index=False)
    new.drop(columns="y").to_csv("new.csv", index=False)
    learn(shell, "known.csv", "gaps", "--label y --features A,B,C,Sex --nominal Sex")
    shell("classify KNN:gaps new.csv -k 5 --vote inverse-distance -o answers.csv")

    def features(rows):
        return filled(rows, known, numeric, "Sex")[numeric].assign(Sex=rows["Sex"] == "f")

    peer = KNeighborsRegressor(5, weights="distance").fit(features(known), known["y"])
    assert list(pd.read_csv("answers.csv")["answer"]) == pytest.approx(peer.predict(features(new)))
