import os

import numpy as np
import pytest

import demur
from demur.features import regions, words
from demur.features.cache import Cache
from demur.features.lbp import LbpViewer


def test_entries_follow_content_and_parameters(striped, calls):
    images, described = striped(2, 2)[0], calls(LbpViewer, "describe")
    first = demur.extract("lbp", images)
    assert np.array_equal(demur.extract("lbp with cost=5", images[::-1]), first[::-1])
    assert len(described) == 4
    images[0, 0, 0] += 1
    demur.extract("lbp", images)
    assert len(described) == 5
    demur.extract("lbp with radius=2", images)
    assert len(described) == 9


def test_words_share_their_saliency_descriptors_and_vocabulary(striped, calls):
    images = striped(2, 2)[0]
    counted = calls(regions, "saliency"), calls(regions, "hsv_pixels"), calls(words, "fit_centres")
    first = demur.extract("hsv_words with words=3, region=salient", images)
    assert np.array_equal(demur.extract("hsv_words with words=3, region=salient", images), first)
    assert [len(each) for each in counted] == [4, 4, 1]
    demur.extract("hsv_words with words=5, region=salient", images)
    demur.extract("patch_words with words=5, region=foreground", images)
    assert [len(each) for each in counted] == [4, 4, 3]


def test_a_damaged_entry_is_made_again(striped, cache_folder):
    images = striped(2, 2)[0]
    first = demur.extract("lbp", images)
    entries = list(cache_folder.rglob("*.npy"))
    entries[0].write_bytes(b"")
    entries[1].write_bytes(entries[1].read_bytes()[:-9])
    np.save(entries[2], np.array([None]))
    assert np.array_equal(demur.extract("lbp", images), first)


def test_it_can_be_turned_off(striped, calls, cache_folder, monkeypatch):
    images = striped(2, 2)[0]
    cached = demur.extract("hsv_words with words=3", images)
    monkeypatch.setenv("DEMUR_CACHE", "off")
    monkeypatch.chdir(cache_folder)
    described = calls(LbpViewer, "describe")
    demur.extract("lbp", images), demur.extract("lbp", images)
    assert len(described) == 8
    assert np.array_equal(demur.extract("hsv_words with words=3", images), cached)
    assert os.listdir() == ["features"]


def test_a_folder_that_cannot_be_written_costs_only_a_warning(striped, cache_folder):
    cache_folder.write_text("a file")
    with pytest.warns(demur.DemurWarning, match="features are not cached"):
        assert demur.extract("lbp", striped(2, 1)[0]).sum() == pytest.approx(2)


def test_the_least_used_entries_go_and_other_files_stay(tmp_path):
    cache, made = Cache(tmp_path, 5000), []
    (tmp_path / "mine.npy").write_bytes(bytes(9000))

    def fetch(key):
        for path in tmp_path.glob("*/*.npy"):
            os.utime(path, (0, path.stat().st_mtime - 10))
        cache.fetch(key, lambda: made.append(key) or np.zeros(1000, np.uint8))

    for key in b"a b c a d a c b".split():
        fetch(key)
    assert made == b"a b c d b".split()
    assert (tmp_path / "mine.npy").exists()


def test_a_limit_that_is_no_number(monkeypatch):
    monkeypatch.setenv("DEMUR_CACHE_MB", "2GB")
    with pytest.raises(demur.InputError, match="DEMUR_CACHE_MB is `2GB`"):
        demur.extract("lbp", np.zeros((1, 9, 9)))
