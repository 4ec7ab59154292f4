import numpy as np
import pytest

import demur
from demur.data.images.faces import faces
from demur.wavelets import normalised

FACES = faces()[1].values


def fitted(options=""):
    return demur.fit(f"data builtin faces\nevidence wavelet_network {options}\npolicy plain = argmax betP")


def test_it_learns_the_built_in_faces_beside_their_coefficients():
    results = demur.run("""data builtin faces
features coefficients = wavelets with count=64
evidence networks = wavelet_network with window=15, psnr=45
evidence linear = logistic using coefficients
policy networks = argmax betP using networks
policy linear = argmax betP using linear""").results
    assert all(each.metrics["auroc"].value > 0.95 for each in results.policies.values())


def test_the_answer_is_the_class_of_the_nearest_patch():
    mirrored = FACES[:, :, ::-1]
    known, new = (normalised(demur.extract("pixels with size=15", each)) for each in (FACES, mirrored))
    nearest = ((new[:, None] - known) ** 2).sum(axis=2).argmin(axis=1)
    expected = np.where(nearest < 100, "face", "nonface")
    assert fitted("with psnr=100").apply(mirrored).decision.tolist() == expected.tolist()


def test_a_flat_patch_is_no_face_and_sizes_may_differ():
    decisions = fitted().apply([np.full((19, 19), 90, np.uint8), np.zeros((3, 40), np.uint8), FACES[0].repeat(2, 0)])
    assert decisions.decision.tolist() == ["nonface", "nonface", "face"]
    assert np.isfinite(decisions.score).all()


def test_the_form_of_the_thesis_keeps_only_its_patches(tmp_path):
    model = fitted("with normalise=none, distance=weights, patches=20")
    state = model.fitted.models["evidence wavelet_network"]
    assert (len(state["nodes"]), state["starts"].tolist()) == (20, [0, 10])
    model.save(tmp_path / "model.demur")
    assert demur.load(tmp_path / "model.demur").apply(FACES).to_frame().equals(model.apply(FACES).to_frame())


def test_it_reads_a_table_of_pixels_and_says_what_window_fits():
    text = "data builtin digits\nevidence wavelet_network using columns {}\npolicy p = argmax betP\nstudy holdout"
    assert demur.run(text.format("with window=8")).results.policies["p"].metrics["accuracy"].value > 0.95
    with pytest.raises(demur.DemurError, match="write `window=8`"):
        demur.run(text.format(""))


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("evidence wavelet_network with p=2, order=2", "only if `p` is above 2"),
        ("evidence wavelet_network with window=24, distance=weights", "nearly dependent"),
        ("features wavelets with window=4, count=17", "only 16 wavelets"),
    ],
)
def test_faults_are_found_before_any_data(line, words):
    with pytest.raises(demur.DemurError, match=words):
        demur.parse(f"{line}\npolicy plain = argmax betP")
