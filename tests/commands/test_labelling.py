"""`classify`: the user's own table, with its answers."""

import csv
import io

import numpy as np
import pytest

from tests.samples import AWKWARD_LABELS, ROOT, as_csv

TRAIN, TEST = (ROOT / f"data/vowels-{it}.csv" for it in ("train", "test"))
FIXED = "--scale zscore -k 3 --vote flat --no-estimate"


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


@pytest.fixture
def toy(shell):
    shell.write("t.csv", "v,F1,F2\na,1,10\na,2,20\na,3,30\nb,7,70\nb,8,80\nb,9,90\n")
    shell(f"train t.csv --label v --name toy {FIXED}")
    return shell


def test_the_table_comes_back_with_what_the_manuals_commands_give(vowels):
    score = vowels.json("classify vowels -k 5 --shares -o out.csv", TEST)
    written = rows_of((vowels.folder / "out.csv").read_text(encoding="utf-8"))
    given = rows_of(TEST.read_text(encoding="utf-8"))
    assert [{key: row[key] for key in given[0]} for row in written] == given
    vowels("to-categories vowels test -k 5 --name said")
    vowels("to-table-of-real vowels test -k 5 --name shares")
    shares = vowels.object("shares")
    assert [row["answer"] for row in written] == score["answers"] == vowels.object("said").labels
    assert [float(row["share"]) for row in written] == shares.values.max(axis=1).tolist()
    assert [float(row["share_aa"]) for row in written] == shares.values[:, 0].tolist()
    evaluated = vowels.json("evaluate vowels test -k 5")
    for key in ("value", "interval", "kappa", "baseline"):
        assert score[key] == evaluated[key] == vowels.json("classify vowels test -k 5")[key]


def test_among_very_many_classes_the_share_is_still_the_winners(shell):
    random = np.random.RandomState(0)
    table = as_csv(v=[f"w{it}" for it in random.randint(0, 300, 600)], x=random.rand(600))
    shell("train --label v --scale none -k 9 --no-estimate", shell.write("t.csv", table))
    shell.write("u.csv", as_csv(x=random.rand(20), y=random.rand(20)))
    every = np.array(list(shell.json("classify t u.csv --shares")["shares"].values()))
    assert shell.json("classify t u.csv")["share"] == pytest.approx(every.max(axis=0))


def test_standard_output_holds_the_table_alone_and_columns_go_by_name(toy):
    result = toy("classify toy -", input="word,f2,v,F1\nheed,15,a,1.5\nhad,85,a,8.5\n")
    lines = [line.rsplit(",", 1) for line in result.stdout.splitlines()]
    assert [it[0] for it in lines] == ["word,f2,v,F1,answer", "heed,15,a,1.5,a", "had,85,a,8.5,b"]
    assert lines[0][1] == "share"
    assert "50.0 %" in result.stderr


def test_an_answer_that_rests_on_filled_values_is_marked(toy):
    rows = rows_of(toy("classify toy -", input="w,F1,F2\nx,1,11\ny,,88\nz,,\n").stdout)
    assert [(it["answer"], it["filled"]) for it in rows] == [("a", "no"), ("b", "yes"), ("?", "no")]


@pytest.mark.parametrize(("labels", "noted"), [(["", ""], False), (["x", "x"], True)])
def test_a_table_that_is_yet_to_be_coded_gets_answers_and_no_score(toy, labels, noted):
    document = toy.json("classify toy", toy.write("u.csv", as_csv(v=labels, F1=[1, 9], F2=[9, 99])))
    assert (document["answers"], "value" in document) == (["a", "b"], False)
    assert bool(document["notes"]) == noted


def test_training_rows_are_never_scored(shell):
    table = as_csv(v="aabbab??", part="11112222", x=[1, 2, 8, 9, 7, 7.5, 0, 10])
    shell("train --label v --where part=1 --no-estimate", shell.write("t.csv", table))
    document = shell.json("classify t t.csv")
    assert (document["total"], document["correct"], len(document["answers"])) == (2, 1, 8)
    assert "value" not in shell.json("classify t t.csv --where part=1")


@pytest.mark.parametrize("how", ["", "--normalize lobanov"])
def test_training_rows_are_known_in_a_table_that_has_changed(shell, how):
    shell(f"train --label Vowel --name v {how} {FIXED}", TRAIN)
    heading, *old = TRAIN.read_text(encoding="utf-8").splitlines()
    new = TEST.read_text(encoding="utf-8").splitlines()[1:]
    shell.write("both.csv", f"{heading},checked\n" + "".join(f"{it},yes\n" for it in old[1:] + new))
    both, alone = shell.json("classify v both.csv"), shell.json("classify v", TEST)
    assert (both["total"], both["value"]) == (760, alone["value"])


def test_where_equal_rows_are_common_they_are_new_tokens(shell):
    random = np.random.RandomState(0)
    for name in "tu":
        shell.write(f"{name}.csv", as_csv(v=random.choice([*"ab"], 90), x=random.randint(0, 9, 90)))
    shell("train t.csv --label v --no-estimate")
    assert shell.json("classify t u.csv")["total"] == 90


def test_earlier_answers_stay_and_are_never_features(toy):
    toy("classify toy t.csv --shares -o once.csv")
    again = toy("classify toy once.csv")
    assert again.stdout.splitlines()[0].endswith("share_b,held_out,answer_2,share_2,held_out_2")
    assert "answer_2" in again.stderr
    assert "(a classifier's answers)" in toy("train once.csv --label v").stdout
    assert toy.object("once").patterns.columns == ["F1", "F2"]


def test_another_unit_is_spoken_of(toy):
    kilo = as_csv(F1=np.arange(1, 11) / 1.5, F2=np.arange(1, 11) / 100)
    (note,) = toy.json("classify toy", toy.write("u.csv", kilo))["notes"]
    assert note.startswith('In "F2", nearly all these rows lie outside')


def test_each_new_speaker_is_normalized_as_the_old_ones_were(vowels):
    vowels(f"train --label Vowel --normalize lobanov --name z {FIXED}", TRAIN)
    vowels("normalize test --name normalized")
    by_hand = vowels.json("evaluate z normalized Categories:test")["value"]
    assert by_hand > 85
    assert vowels.json("classify z", TEST)["value"] == by_hand
    assert vowels.json("evaluate z test")["value"] == by_hand
    assert rows_of(vowels("classify z", TEST).stdout)[0]["F1"] == "220"
    whole, some = (vowels.json(f"classify z {it}", TEST) for it in ("", "--where Vowel=iy"))
    assert some["share"] == [whole["share"][row] for row in range(760) if row % 20 < 2]


def test_a_table_of_tracks_is_answered_token_by_token(shell):
    def tracks(start):
        token, time = np.divmod(np.arange(start * 5, start * 5 + 60), 5)
        slope = np.where(token % 2, 1, -1) * (40 + start / 5)  # or they would be rounded copies
        labels = np.where(token % 2, "up", "down")
        return as_csv(
            token=token, time=time, v=labels, F1=500 + token - 0.99 * start + slope * (time - 2)
        )

    shell(f"train --label v --token token --time time {FIXED}", shell.write("t.csv", tracks(0)))
    document = shell.json("classify t", shell.write("u.csv", tracks(20)))
    assert (document["answers"], document["notes"]) == (["down", "up"] * 6, [])


def test_the_options_of_the_study_hold_for_its_new_tables(shell):
    shell.write("t.txt", "s1a 1 10\ns1b 9 90\ns2a 2 20\ns2b 8 0\n")
    reading = "--label 1:.$ --group 1:^.. --missing 0 --rename 2=F1,3=F2"
    shell(f"train t.txt {reading} -k 1 --no-estimate")
    document = shell.json("classify t", shell.write("u.txt", "s3a 1 12\ns3b 9 0\n"))
    assert (document["value"], document["filled"]) == (100, [False, True])
    named = shell.write("v.csv", "F2,F1,note\n88,9,x\n11,1,y\n")
    assert shell.json("classify t", named)["answers"] == ["b", "a"]


def test_without_a_header_the_layout_is_that_of_the_training_table(shell):
    shell.write("t.txt", "a 1 x 10\na 2 x 20\nb 8 y 80\nb 9 y 90\n")
    shell("train t.txt --label 1 --nominal 3 -k 1 --no-estimate")
    assert shell.json("classify t", shell.write("u.txt", "b 7 y 70\nb 3 x 30\n"))["value"] == 50
    bare = shell.write("v.txt", "7 y 70\n3 x 30\n")
    assert shell.json("classify t", bare)["answers"] == ["b", "a"]
    assert "--features" in shell.refuses("classify t", shell.write("w.txt", "7 70\n3 30\n"))


def test_regression_gives_numbers(shell):
    x = np.arange(30) * 1.5
    shell(f"train --label y {FIXED}", shell.write("t.csv", as_csv(x=x, y=x * 3.1)))
    shell.write("u.csv", as_csv(x=[15.1, 30.1], y=[46.5, 95]))
    answers = [float(it["answer"]) for it in rows_of(shell("classify t u.csv").stdout)]
    assert answers == pytest.approx([46.5, 93])
    assert shell.json("classify t u.csv")["rmse"] == pytest.approx(2**0.5)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_labels_stay_text(shell, suffix):
    quoted = ['"' + it.replace('"', '""') + '"' for it in AWKWARD_LABELS]
    x = np.arange(len(quoted)) * 1.5
    shell(
        "train --label v --literal-labels -k 1 --no-estimate",
        shell.write("t.csv", as_csv(v=quoted, x=x)),
    )
    shell(f"classify t -o out.{suffix}", shell.write("u.csv", as_csv(x=x + 0.1, y=x)))
    shell(f"import out.{suffix} --label answer --features x --literal-labels")
    assert shell.object("Categories:out").labels == AWKWARD_LABELS


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("classify toy u.csv", 'no column "F2"'),
        ("classify toy t.csv -o t.csv --force", "one of this command's inputs"),
        ("classify toy t.csv -o u.csv", "--force"),
        ("classify toy t.csv -o out.txt", ".csv, .tsv or .xlsx"),
        ("classify toy t.csv --min-share 90", "from 0 to 1"),
        ("classify toy w.csv --by v", "no labels"),
        ("classify tay t.csv", 'Did you mean "toy"'),
        ("classify toy", "needs a KNN, a PatternList"),
    ],
)
def test_bad_input_is_refused_and_no_file_is_harmed(toy, line, error):
    toy.write("u.csv", "F1,F3\n1,2\n3,4\n")
    toy.write("w.csv", "v,F1,F2\nx,1,2\nx,3,4\n")
    before = {it: it.read_bytes() for it in toy.folder.iterdir()}
    assert error in toy.refuses(line)
    assert {it: it.read_bytes() for it in toy.folder.iterdir()} == before
