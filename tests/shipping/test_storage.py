import json
import subprocess
import sys
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest

import demur
from demur.shipping import archive, manifest
from demur.shipping.archive import Members
from demur.shipping.states import decode, encode
from tests.shipping.freeze import FROZEN

FOLDER = FROZEN / "format-1"


def pickled(_, members):
    np.save(buffer := BytesIO(), np.array([{}], object), allow_pickle=True)
    members["arrays/1.npy"] = buffer.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m, _: m.update(format_version=99, new=1), "has format 99, .* upgrade Demur"),
        (lambda m, _: m.pop("format_version"), "damaged: it has no format version"),
        (lambda m, _: m.update(format="other"), "not a Demur model"),
        (lambda _, members: members.pop("model.json"), "there is no `model.json`"),
        (lambda _, members: members.pop("arrays/2.npy"), "member `arrays/2.npy` is missing"),
        (lambda _, members: members.update({"arrays/2.npy": b"\x93NUMPY"}), "damaged"),
        (pickled, "damaged: .*allow_pickle"),
        (lambda m, _: m.pop("classes"), "at `classes`: Field required"),
        (lambda m, _: m["plan"]["policies"][0]["steps"][0].update(op="guess"), "no policy operator `guess`"),
        (lambda m, _: m["steps"][0].clear(), "what step 1 learned is missing"),
        (lambda m, _: m["steps"].clear(), "holds no steps"),
        (lambda m, _: m["models"]["evidence e"].pop("duals"), "'duals' is missing"),
        (lambda m, _: m["models"].pop("evidence e"), "holds nothing for evidence e"),
    ],
)
def test_a_faulty_model_is_refused_with_its_cause(edited, change, message):
    with pytest.raises(demur.InputError, match=rf"edited\.demur: .*{message}"):
        demur.load(edited("svm_ovo", change))


def test_a_cut_or_flipped_file_is_refused_or_unharmed(tmp_path):
    whole, path = (FOLDER / "knn_tuned.demur").read_bytes(), tmp_path / "m.demur"
    expected = demur.load(FOLDER / "knn_tuned.demur").apply(FOLDER / "rows.csv").to_frame()
    for place in range(0, len(whole), 41):
        path.write_bytes(whole[:place])
        with pytest.raises(demur.InputError, match="cut short"):
            demur.load(path)
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x55]) + whole[place + 1 :])
        try:
            model = demur.load(path)
        except demur.InputError:
            continue
        assert model.apply(FOLDER / "rows.csv").to_frame().equals(expected)


@pytest.mark.parametrize(
    ("name", "message"),
    [("rows.csv", "not a Demur model"), ("forrest.demur", "did you mean `forest.demur`"), (".", "cannot be read")],
)
def test_a_path_that_holds_no_model(name, message):
    with pytest.raises(demur.InputError, match=message):
        demur.load(FOLDER / name)


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_JSON_BYTES"])
def test_a_model_past_the_limit_is_neither_read_nor_written(limit, monkeypatch, tmp_path):
    model = demur.load(FOLDER / "svm_ovo.demur")
    (path := tmp_path / "earlier.demur").write_text("earlier")
    monkeypatch.setattr(archive, limit, 1000)
    with pytest.raises(demur.InputError, match="unpacked, and the limit is"):
        demur.load(FOLDER / "svm_ovo.demur")
    with pytest.raises(demur.InputError, match="unpacked, and the limit is"):
        model.save(path)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["earlier"]


def test_migrations_run_in_order(monkeypatch):
    monkeypatch.setattr(manifest, "FORMAT_VERSION", 3)
    for number in (1, 2):
        monkeypatch.setitem(manifest.MIGRATIONS, number, lambda m, _, n=number: m["provenance"].update(rows=n))
    assert demur.load(FOLDER / "masses.demur").provenance.rows == 2


def test_an_infinite_threshold_is_valid_json():
    with ZipFile(path := FOLDER / "logistic_infinite.demur") as file:
        written = json.loads(file.read("model.json"), parse_constant=pytest.fail)
    assert written["steps"][0] == {"cut": {"$float": "-inf"}}
    assert list(demur.load(path).learned.values()) == [np.inf]


def test_any_state_survives():
    state = {"a": [np.inf, np.nan, None, np.int8(3), "é"], "b": {"$array": 1, 2: [True]}, "c": np.eye(2, dtype="f4").T}
    text = json.dumps(encode(state, members := Members()), allow_nan=False)
    np.testing.assert_equal(back := decode(json.loads(text), members), state)
    assert back["c"].dtype == np.float32
    with pytest.raises(demur.InputError, match="not a `set`"):
        encode({"a": {1}}, members)


def test_models_of_plain_arrays_need_no_scikit_learn():
    script = (
        "import demur, sys\n"
        "for name in ('svm_ovo', 'knn_tuned', 'novelty'): demur.load(name + '.demur').apply('rows.csv').to_frame()\n"
        "print(sorted({'sklearn', 'skops'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=FOLDER, text=True) == "[]\n"
