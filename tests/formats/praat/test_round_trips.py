"""What is saved comes back the same: through each format, and through Praat itself."""

import shutil
import subprocess

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import knnpraat
from knnpraat.errors import KnnPraatError
from knnpraat.formats.praat import UnsupportedTypeError
from knnpraat.objects import (
    KNN,
    TYPES,
    Categories,
    Configuration,
    Confusion,
    Dissimilarity,
    Matrix,
    PatternList,
    Strings,
    Table,
    TableOfReal,
)

AWKWARD = [
    *["[i]", "[/b]", "$x$", "_a", "\\ct", "NA", "nan", "it's", '"q"', "@U", "=", "ɛ̃", "", " "],
    *["a\nb", "\n", '"', '""', '" "', "! no comment", "😀", "a😀é𝛼", "<exists>", "--undefined--"],
    *["1", "x = 1", "\t", "é"],
]
# Praat itself would turn the first two into line feeds, and end the text at the third.
BEYOND_PRAAT = ["a\rb", "\r\n", "\0", "\ufeff", "\x85"]
FORMS = {"text": "text", "short": "short text", "binary": "binary"}

TEXT = st.sampled_from(AWKWARD + BEYOND_PRAAT) | st.text(max_size=6)
DEFINED = st.floats(-1e150, 1e150)
NUMBER = DEFINED | st.just(np.nan)


def exactly(count, elements):
    return st.lists(elements, min_size=count, max_size=count)


def objects_of(kind, rows, columns):
    grid, labels = exactly(rows, exactly(columns, NUMBER)), exactly(rows, TEXT)
    headings, axis = exactly(columns, TEXT), exactly(4, DEFINED)
    complete = st.builds(PatternList, exactly(rows, exactly(columns, DEFINED)))
    names = st.none() | exactly(columns, TEXT.filter(bool))
    arguments = {
        "PatternList": [grid],
        "Categories": [st.lists(TEXT, max_size=5)],
        "Strings": [st.lists(TEXT, max_size=5)],
        "KNN": [complete, labels],
        "FeatureWeights": [exactly(columns, DEFINED), names],
        "Table": [headings, st.lists(headings, max_size=3)],
        "Matrix": [grid, axis, axis],
        "Configuration": [grid, labels, headings, st.integers(1, 3), exactly(columns, DEFINED)],
    }.get(kind, [grid, labels, headings])
    return st.tuples(*arguments).map(lambda given: TYPES[kind](*given))


def any_object(kinds):
    shapes = st.tuples(st.sampled_from(kinds), st.integers(1, 3), st.integers(1, 3))
    return shapes.flatmap(lambda shape: objects_of(*shape))


def contents(file):
    return [named.object for named in knnpraat.read(file=file)]


def assert_round_trips(objects, folder):
    for name, format in [*((form, form) for form in FORMS), ("all.knnpraat", None)]:
        knnpraat.save(*objects, file=folder / name, format=format, force=True)
        assert contents(folder / name) == objects, name


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("round-trips")


@pytest.mark.parametrize("kind", TYPES)
@settings(max_examples=12)
@given(data=st.data())
def test_each_type_through_each_format(folder, kind, data):
    assert_round_trips([data.draw(any_object([kind]))], folder)


@settings(max_examples=15)
@given(st.lists(any_object(list(TYPES)), min_size=2, max_size=4))
def test_collections_through_each_format(folder, objects):
    assert_round_trips(objects, folder)


@pytest.mark.parametrize("label", AWKWARD + BEYOND_PRAAT)
def test_each_awkward_label_alone(folder, label):
    assert_round_trips([Categories([label])], folder)


def test_empty_and_large_objects(folder):
    values = np.random.default_rng(1).normal(size=(1300, 3))
    labels = [f"v{row % 700}" for row in range(1300)]
    empty = [KNN(), Table([]), TableOfReal(np.empty((0, 2))), TableOfReal(np.empty((2, 0)))]
    assert_round_trips([*empty, KNN(PatternList(values), labels)], folder)


def test_long_texts(folder):
    assert_round_trips([Strings(["x" * 65534, "😀" * 65534])], folder)
    too_long = Strings(["x" * 65535])
    with pytest.raises(KnnPraatError, match=r"65535 characters.* Save it as a text file"):
        knnpraat.save(too_long, file=folder / "long", format="binary")
    assert not (folder / "long").exists()
    knnpraat.save(too_long, file=folder / "long")
    assert contents(folder / "long") == [too_long]


@pytest.fixture
def praat(tmp_path):
    program = shutil.which("praat_nogui") or pytest.skip("Praat is not installed")

    def run(*lines):
        (tmp_path / "script.praat").write_text("\n".join(lines), encoding="utf-8")
        words = [program, "--no-pref-files", "--run", "script.praat"]
        done = subprocess.run(words, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def types_that_praat_still_has():
    values = np.random.default_rng(1).normal(size=(len(AWKWARD), 2))
    values[:3] = [[np.nan, 1e-300], [1e22, 0], [3, 1 / 3]]
    labelled = values, AWKWARD, ['"F1"', ""]
    return [
        PatternList(values),
        Categories(AWKWARD),
        Strings([*AWKWARD, "é" * 40_000]),
        Table(["ɛ", "a b"], [[label, "1.50"] for label in AWKWARD]),
        Matrix(values, [0, 1, 0.5, 0.25]),
        TableOfReal(*labelled),
        Confusion(*labelled),
        Dissimilarity([[0, 1.5], [1.5, 0]], ["a", "😀"], ["a", "😀"]),
        Configuration(*labelled, 1, [0.5, 2]),
    ]


@pytest.mark.parametrize("ours", FORMS)
def test_praat_opens_what_we_write_and_we_open_what_it_writes(praat, tmp_path, ours):
    objects = types_that_praat_still_has()
    assert {item.type_name for item in objects} == TYPES.keys() - {"KNN", "FeatureWeights"}
    files = {item.type_name: [item] for item in objects} | {"Collection": objects}
    lines = []
    for name, items in files.items():
        knnpraat.save(*items, file=tmp_path / name, format=ours)
        lines.append(f'Read from file: "{name}"')
        lines += [f'Save as {title} file: "{name}.{form}"' for form, title in FORMS.items()]
    praat(*lines)
    for name, items in files.items():
        for form in FORMS:
            assert contents(tmp_path / f"{name}.{form}") == items, (name, form)
        if ours == "binary":
            assert (tmp_path / f"{name}.binary").read_bytes() == (tmp_path / name).read_bytes()


def test_objects_are_named_as_praat_names_them(praat, tmp_path):
    names = ["a b.c-d (ɛ̃)+'😀.txt", "plain", "x,;=[]{}~`&^%#@!$y.Strings"]
    for name in names:
        knnpraat.save(Strings(["a"]), file=tmp_path / name)
    script = (f'Read from file: "{name}"\nappendInfoLine: selected$ ("Strings")' for name in names)
    ours = [knnpraat.read(file=tmp_path / name)[0].name for name in names]
    assert ours == praat(*script).splitlines()


def test_praats_other_types_are_named(praat, tmp_path):
    sounds = ["WAV", "AIFF", "AIFC", "NIST", "FLAC", "NeXT/Sun"]
    praat(
        'sound = Create Sound from formula: "s", 1, 0, 0.01, 8000, "0"',
        *(f'Save as {kind} file: "{kind[:4]}"' for kind in sounds),
        'To TextGrid: "words", ""',
        "plusObject: sound",
        *(f'Save as {title} file: "{form}"' for form, title in FORMS.items()),
    )
    expected = {name[:4]: ("Sound",) for name in sounds} | {
        "short": ("Sound",),
        "binary": ("Sound",),
        "text": ("Sound", "TextGrid"),
    }
    for name, types in expected.items():
        with pytest.raises(UnsupportedTypeError) as caught:
            knnpraat.read(file=tmp_path / name)
        assert caught.value.types == types
