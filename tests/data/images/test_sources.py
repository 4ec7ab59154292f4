import csv

import numpy as np
import pytest

import demur
from demur.data.images import image_dataset, map_runs
from demur.data.images.progress import watching

STACK = np.random.default_rng(0).integers(0, 256, (4, 5, 6), np.uint8)


def column(dataset, name):
    return dataset.table.text(name).to_list()


def test_a_folder_is_a_class_and_strays_are_skipped(save, loaded, tmp_path):
    for name in ["d/007/a.png", "d/007/deep/b.JPG", "d/玫瑰/c.png", "d/loose.png", "d/.thumbnails/e.png"]:
        save(name)
    for name in [".DS_Store", "007/Thumbs.db", "007/._a.png", "007/notes.txt"]:
        (tmp_path / "d" / name).write_text("no image")
    (tmp_path / "d/007/loop").symlink_to(tmp_path / "d")
    classes, dataset, notes = loaded('"d"')
    assert classes == ("007", "玫瑰")
    assert column(dataset, "id") == ["007/a.png", "007/deep/b.JPG", "玫瑰/c.png"]
    assert dataset.truth.tolist() == [0, 0, 1]
    assert "skipped `007/notes.txt`, not" in notes
    assert "left out `loose.png`" in notes


def test_a_labels_file_binds_by_name_and_keeps_its_columns(save, loaded, tmp_path):
    paths = [save(f"d/{name}") for name in ["a.png", "sub/b.png", "c.png"]]
    (tmp_path / "d/l.csv").write_text("id,file,kind,dive,depth\n1,c,x,p,5\n2,sub\\b.png,y,q,6\n3,./a.png,x,p,7\n")
    _, dataset, notes = loaded('"d" with labels="d/l.csv", label=kind, group=dive')
    assert column(dataset, "id") == ["c.png", "sub/b.png", "a.png"]
    assert [dataset.images.name(row) for row in range(3)] == [str(path) for path in paths[::-1]]
    assert (dataset.truth.tolist(), dataset.groups.tolist()) == ([0, 1, 0], [0, 1, 0])
    assert (column(dataset, "depth"), notes) == (["5", "6", "7"], "")


def test_missing_and_unlisted_images_are_said(save, loaded, tmp_path):
    save("d/a.png"), save("d/b.png"), save("d/extra.png")
    (tmp_path / "l.csv").write_text("id,floor\na.png,x\ngone.png,y\nb.png,y\n")
    _, dataset, notes = loaded('"d" with labels="l.csv"')
    assert column(dataset, "id") == ["a.png", "gone.png", "b.png"]
    assert "l.csv:3: " in notes
    assert "`gone.png`" in notes
    assert "left out `extra.png`" in notes


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,label\na.png,x\na,y\n", r"l.csv:3: `a.png` is listed twice"),
        ("id,label\nq.png,x\nr.png,y\n", "no column names an image"),
        ("id,label\na.png,x\n,y\n", "l.csv:3: column `id` is empty"),
        ("id,kind,site\na.png,x,p\nb.png,y,q\n", "holds the labels?"),
    ],
)
def test_a_faulty_labels_file(save, loaded, tmp_path, text, message):
    save("d/a.png"), save("d/b.png")
    (tmp_path / "l.csv").write_text(text)
    with pytest.raises(demur.DemurError, match=message):
        loaded('"d" with labels="l.csv"')


@pytest.mark.parametrize("statement", ['"a.npz"', '"a.npy" with labels="l.csv"'])
def test_array_files_are_mapped_not_loaded(loaded, tmp_path, statement):
    np.savez_compressed(tmp_path / "a.npz", images=STACK, labels=["b", "a", "b", "a"])
    np.save(tmp_path / "a.npy", np.asfortranarray(STACK))
    (tmp_path / "l.csv").write_text("label\nb\na\nb\na\n")
    _, dataset, _ = loaded(statement)
    assert dataset.truth.tolist() == [1, 0, 1, 0]
    assert np.array_equal(dataset.images.read(np.array([3, 1])), STACK[[3, 1]])
    assert isinstance(dataset.images.values.base, np.memmap)


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"x": STACK}, "no array is called `images`; it holds `x`"),
        ({"images": STACK}, "have no labels"),
        ({"images": STACK, "labels": [0, 1]}, "give one label an image"),
        ({"images": STACK, "labels": np.array([0, 1, 0, None])}, "Python objects"),
        ({"images": STACK[:, 0], "labels": [0, 1, 0, 1]}, r"not of shape \(4, 6\)"),
        ({"images": STACK - 9.0, "labels": [0, 1, 0, 1]}, "scale them"),
    ],
)
def test_a_faulty_array_file(loaded, tmp_path, arrays, message):
    np.savez(tmp_path / "a.npz", **arrays)
    with pytest.raises(demur.DemurError, match=message):
        loaded('"a.npz"')


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('"flta"', "did you mean `flat`"),
        ('"flat"', "have no labels"),
        ('"flat/a.png"', "neither a folder"),
        ('"empty"', "there is no image"),
        ('"cut.npz"', "cannot be read as arrays"),
    ],
)
def test_a_faulty_path(save, loaded, tmp_path, statement, message):
    save("flat/a.png")
    (tmp_path / "empty").mkdir()
    (tmp_path / "cut.npz").write_text("PK")
    with pytest.raises(demur.DemurError, match=message):
        loaded(statement)


def test_new_images_come_from_a_folder_files_or_arrays(save, tmp_path):
    paths = [save(f"d/{place}.png", image) for place, image in enumerate(STACK)]
    for given in (tmp_path / "d", [tmp_path / "d"], paths, STACK, list(STACK)):
        dataset = image_dataset(given)
        assert dataset.truth is None
        assert np.array_equal(dataset.images.read(np.arange(len(dataset))), STACK)


def test_runs_keep_their_order_and_report_progress():
    images, seen = image_dataset([STACK[0]] * 10).images, []
    with watching(lambda *step: seen.append(step)):
        runs = map_runs(images, np.arange(10)[::-1], list, "hog")
    assert [row for run in runs for row in run] == list(range(9, -1, -1))
    assert seen == [("hog", 4, 10), ("hog", 8, 10), ("hog", 10, 10)]


def test_an_unreadable_image_is_an_invalid_row_that_names_it(save, cli, tmp_path):
    for number in range(6):
        save(f"d/dark/{number}.png", 40), save(f"d/light/{number}.png", 200)
    (tmp_path / "d/dark/broken.png").write_text("no image")
    (tmp_path / "s.policy").write_text('data images "d"\nfeatures pixels with size=2\npolicy p = argmax betP\n')
    cli("run", "s.policy", "--out", "out")
    with open(tmp_path / "out/decisions.csv", encoding="utf-8") as file:
        rows = {row["id"]: row for row in csv.DictReader(file)}
    broken = rows.pop("dark/broken.png")
    assert broken["outcome"] == "invalid"
    assert "dark/broken.png: it is no image" in broken["reason"]
    assert [row["decision"] for row in rows.values()] == [row["truth"] for row in rows.values()]


def test_images_need_features_and_their_features_need_images(save, tmp_path):
    for number in range(5):
        save(f"d/a/{number}.png"), save(f"d/b/{number}.png")
    with pytest.raises(demur.PolicyError, match="images need a `features` statement"):
        demur.run('data images "d"\npolicy p = argmax betP\n', data_dir=tmp_path)
    with pytest.raises(demur.PolicyError, match="`pixels` describes images"):
        demur.run("data builtin iris\nfeatures pixels\npolicy p = argmax betP\n")
