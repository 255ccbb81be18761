"""`--where group=...` means the speakers, unless a column has that name."""

from tests.commands.test_report import VOWELS
from tests.samples import as_csv


def test_group_stands_for_the_speakers(shell):
    shell("import --label Vowel --where Speaker=1,3 --where F0>100 --name named", VOWELS)
    shell("import --label Vowel --where group=1,3 --where F0>100 --name found", VOWELS)
    for kind in ("PatternList", "Categories"):
        assert shell.object(f"{kind}:found") == shell.object(f"{kind}:named")


def test_it_takes_a_part_of_a_column_too(shell):
    table = shell.write("t.csv", as_csv(file=["a_1", "a_2", "b_1"], x=[1.5, 0.5, 4]))
    shell("import --group file:^. --where group!=a", table)
    assert shell.object("t").values.tolist() == [[4]]


def test_a_column_of_that_name_comes_first(shell):
    table = shell.write("t.csv", as_csv(speaker="aab", group="yxy", x=[1.5, 0.5, 4]))
    shell("import --where group=y", table)
    assert shell.object("t").values.tolist() == [[1.5], [4]]
