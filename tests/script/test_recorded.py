"""Scripts with kNN in them print what Praat 6.1.09 printed."""

from pathlib import Path

import pytest

RECORDED = Path(__file__).parent.parent / "files" / "recorded-scripts"
HELD_OUT = RECORDED / "held-out-speakers.praat"


def recorded(name):
    return (RECORDED / f"{name}.out").read_text(encoding="utf-8")


@pytest.mark.parametrize("run", ["run", "run --emulate-praat"])
@pytest.mark.parametrize("name", ["learn-and-query", "old-syntax"])
def test_a_recorded_script_prints_the_same(shell, run, name):
    assert shell(run, RECORDED / f"{name}.praat").stdout == recorded(name)


def test_the_quick_start_is_flattered_by_its_weights_only_in_the_emulation(shell):
    """It asserts 96 percent under weights that were found on the very rows that it scores."""
    script = RECORDED / "quick-start.praat"
    assert shell("run --emulate-praat", script).stdout == recorded("quick-start")
    refusal = shell.refuses("run", script)
    assert "each fold finds its own" in refusal
    assert "weighted >= 96" in refusal


@pytest.mark.parametrize(
    ("arguments", "name"),
    [
        (["1", "Flat"], "held-out-speakers"),
        (["7", "Inverse squared distance"], "held-out-speakers.k7"),
    ],
)
def test_the_emulation_repeats_praats_slips(shell, arguments, name):
    assert shell("run --emulate-praat", HELD_OUT, *arguments).stdout == recorded(name)


@pytest.mark.parametrize(
    ("arguments", "estimate", "different", "hits"),
    [
        (["1", "Flat"], "87.24", 133, (67, 66, 65)),
        (["7", "Inverse squared distance"], "89.47", 111, (70, 65, 69)),
    ],
)
def test_held_out_speakers_get_the_right_figures(shell, arguments, estimate, different, hits):
    assert shell("run", HELD_OUT, *arguments).stdout.splitlines() == [
        "Instances: 760",
        f"Leave one out: {estimate} %",
        "Made Categories vowels_test",
        f"{different / 760} (fraction different)",
        f"Correct: {1 - different / 760:.1%}",
        *(f"{vowel}\t{count}" for vowel, count in zip(("aa", "ae", "ah"), hits, strict=True)),
    ]
