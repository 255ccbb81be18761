"""New patterns are prepared as a KNN's instances were, or refused."""

from dataclasses import replace

import numpy as np
import pytest

import knnpraat as kp
from knnpraat import KnnPraatError
from knnpraat.preparation.compatibility import needed_columns, require_prepared_alike
from tests.samples import ROOT, prepared_like

TWO = ["aa", "ao"]


def read(name, **settings):
    file = ROOT / "data" / f"vowels-{name}.csv"
    return kp.import_table(files=[file], features="F0..F3", group="Speaker", **settings)[0].object


@pytest.fixture(scope="module")
def train():
    return read("train")


@pytest.fixture(scope="module")
def new():
    return read("test")


def two_vowels(patterns):
    return patterns.take(np.flatnonzero(np.isin(patterns.cells("Vowel"), TWO)))


def only(patterns, *names):
    places = [patterns.columns.index(name) for name in names]
    return replace(patterns, values=patterns.values[:, places], columns=list(names))


def without(patterns, *names):
    kept = {name: cells for name, cells in patterns.other_columns.items() if name not in names}
    return replace(patterns, other_columns=kept)


def test_raw_patterns_go_through_the_same_steps(train, new):
    def bark(patterns):
        return kp.normalize(patterns, method="bark", columns="F1,F2")

    model, expected = kp.normalize(bark(train)), kp.normalize(bark(new))
    assert prepared_like(new, model) == expected
    assert prepared_like(bark(new), model) == expected
    assert prepared_like(expected, model) is expected
    assert prepared_like(new, train) is new


def test_nearey_s_columns_outlast_a_choice_of_features(train, new):
    model = only(kp.normalize(train, method="nearey", columns="F1..F3"), "F2", "F1")
    expected = kp.normalize(new, method="nearey", columns="F1..F3")
    assert needed_columns(model) == ["F2", "F1", "F3"]
    assert prepared_like(new, model) == expected
    require_prepared_alike(only(expected, "F1", "F2"), model, "Vowel")
    with pytest.raises(KnnPraatError, match="but over F1 and F2 for these patterns"):
        require_prepared_alike(kp.normalize(only(new, "F1", "F2"), method="nearey"), model)
    with pytest.raises(KnnPraatError, match="no numeric feature F3"):
        prepared_like(only(new, "F1", "F2"), model)


def test_other_steps_are_refused(train, new):
    model = kp.normalize(train)
    with pytest.raises(KnnPraatError, match="by lobanov, but these patterns are not normalized"):
        require_prepared_alike(new, model)
    with pytest.raises(KnnPraatError, match="In the KNN, F0 is normalized by lobanov"):
        require_prepared_alike(kp.normalize(new, columns="F1..F3"), model)
    with pytest.raises(KnnPraatError, match="these patterns are normalized by bark"):
        require_prepared_alike(prepared_like(kp.normalize(new, method="bark"), model), model)


@pytest.mark.parametrize("method", ["lobanov", "nearey"])
def test_new_data_need_speakers_with_enough_tokens(train, new, method):
    model = kp.normalize(train, method=method)
    with pytest.raises(KnnPraatError, match="needs groups"):
        prepared_like(without(replace(new, groups=None), "Speaker"), model)
    with pytest.raises(KnnPraatError, match=f'speaker "{new.groups[20]}" has only 3 tokens'):
        prepared_like(new.take(np.arange(23)), model)


def test_normalizing_comes_before_a_subset(train, new):
    model, right = kp.normalize(train), two_vowels(kp.normalize(new))
    wrong = kp.normalize(read("test", where="Vowel=aa,ao"))
    require_prepared_alike(right, model, "Vowel", labels=right.cells("Vowel"))
    require_prepared_alike(right, two_vowels(model), "Vowel")
    for knn in (model, two_vowels(model)):
        with pytest.raises(KnnPraatError, match=r"only aa and ao, .* by 10 classes.*`subset`"):
            require_prepared_alike(wrong, knn, "Vowel")
    narrow = kp.normalize(two_vowels(train))
    require_prepared_alike(wrong, narrow, "Vowel")
    with pytest.raises(KnnPraatError, match="of the KNN's speakers went by only aa and ao"):
        require_prepared_alike(right, narrow, "Vowel")


def test_the_classes_show_without_a_label_column_too(train, new):
    model = kp.normalize(train)
    twice = two_vowels(new.take(np.arange(len(new)).repeat(2)))
    with pytest.raises(KnnPraatError, match="only aa and ao"):  # the column IPA tells
        require_prepared_alike(kp.normalize(without(twice, "Vowel")), model, "Vowel")
    blind = kp.normalize(without(twice, "Vowel", "IPA"))
    require_prepared_alike(blind, model, "Vowel")
    with pytest.raises(KnnPraatError, match="only aa and ao"):
        labels = {"labels": twice.cells("Vowel"), "model_labels": train.cells("Vowel")}
        require_prepared_alike(blind, model, **labels)
    with pytest.raises(KnnPraatError, match="only 4 tokens"):
        few = kp.normalize(without(two_vowels(new), "Vowel", "IPA"))
        require_prepared_alike(few, model, "Vowel")


def test_uncoded_rows_and_a_class_per_speaker_are_no_subset(train, new):
    coded = [vowel if vowel in TWO else "" for vowel in new.cells("Vowel")]
    partly = kp.normalize(replace(new, other_columns=new.other_columns | {"Vowel": coded}))
    for label in ("Vowel", "Type"):
        require_prepared_alike(partly, kp.normalize(train), label)
        with pytest.raises(KnnPraatError, match="not normalized"):
            require_prepared_alike(new, kp.normalize(train), label)
