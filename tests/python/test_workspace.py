"""Getting and putting objects by name."""

import shutil

import pytest

import knnpraat as kp
from tests.test_contract import contents

LABELS = kp.Categories(["a", "b"])


def test_it_sees_what_the_shell_made_and_changes_nothing(vowels):
    before, workspace = vowels.workspace.read_bytes(), kp.open_workspace()
    assert workspace["vowels"] == workspace[5] == vowels.object("vowels")
    assert list(workspace)[:2] == ["PatternList:train", "Categories:train"]
    assert "train" in workspace and "KNN:train" not in workspace
    with pytest.raises(kp.KnnPraatError, match='"PatternList:train" or "Categories:train"'):
        workspace["train"]
    with pytest.raises(kp.KnnPraatError, match='Did you mean "vowels"'):
        workspace["vowel"]
    assert vowels.workspace.read_bytes() == before
    vowels("rename vowels mine")
    assert workspace["mine"].size == 760


def test_the_history_replays_what_was_put(shell, knn, new):
    workspace = kp.open_workspace(shell.workspace)
    workspace['my "knn"/ɛ̃'] = knn
    workspace["new"] = kp.import_table(new, label="Vowel")
    workspace["spare"] = LABELS
    shell("to-categories", 'my "knn"/ɛ̃', "new", "--name", "answers")
    del workspace["spare"]
    assert workspace["answers"] == kp.to_categories(knn, new)
    shell("-w again.knnpraat run --keep", shell.write("h.praat", shell("history --script").stdout))
    replayed = contents(shell.folder / "again.knnpraat")
    assert list(replayed.values()) == list(contents(shell.workspace).values())


def test_undo_takes_back_one_put_and_the_objects_need_no_other_file(shell):
    workspace = kp.open_workspace()
    workspace["v"] = LABELS
    workspace["v"] = LABELS[:1], kp.PatternList([[1]])
    shutil.rmtree(shell.folder / "workspace.knnpraat-from-python")
    assert len(workspace["Categories:v"]) == 1
    shell("undo")
    assert workspace["v"] == LABELS


@pytest.mark.parametrize(("name", "item"), [("v", ["a"]), ("v", []), ("", LABELS), (3, LABELS)])
def test_a_refused_put_leaves_nothing(shell, name, item):
    with pytest.raises(kp.KnnPraatError):
        kp.open_workspace()[name] = item
    assert list(shell.folder.iterdir()) == []


def test_another_file_is_not_taken_for_a_workspace(shell):
    with pytest.raises(kp.KnnPraatError, match="workspace"):
        kp.open_workspace(shell.write("t.csv", "a,b\n1,2\n"))
