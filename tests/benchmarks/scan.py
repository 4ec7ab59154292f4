"""The batched scan beside a loop over the windows.

`python -m tests.benchmarks.scan MODEL.demur SCENES BOXES.csv` sets a fitted model beside scikit-image's face cascade.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from threadpoolctl import threadpool_limits

import demur
from tests.benchmarks.harness import Race, benchmark, same


@benchmark
def scan():
    from skimage import data

    from tests.detection.scenery import CASCADE, write

    image = data.camera()
    with TemporaryDirectory() as folder:
        write(Path(folder))
        mining = f'then jitter then mine "{Path(folder).as_posix()}/backgrounds" with keep=200'
        yield _race("mined cascade", CASCADE, 19, image, mining)
    yield _race("unmined cascade, whose SVM gets most of them", CASCADE, 19, image)
    yield _race("200 wavelet networks", "evidence wavelet_network\npolicy plain = argmax betP\n", 15, image)


def _race(name, text, window, image, more=""):
    """The loop takes only the first lines of the image, so both sides scan at one size."""
    from demur.detection.windows import Scanner
    from tests.reference.scan import scan as loop

    pyramid = f"scan pyramid for face with window={window}, largest={window}, contrast=0"
    fitted = demur.fit(f"data builtin faces\n{text}{pyramid} {more}").fitted
    scanner, image = Scanner(fitted.procedure, fitted.models), image[140:]

    def batched():
        found = [(band, *scanner.found(flow)) for band, flow in scanner.flows(image)]
        return np.vstack([np.column_stack([band.boxes(rows), scores]) for band, rows, scores in found])

    def check(ours, theirs):
        expected = np.column_stack(theirs[1:])
        assert 0 < len(expected) == np.count_nonzero(ours[:, 3] <= window + 14)
        same(ours, expected, 1e-5)

    down, across = ((side - window) // 2 + 1 for side in image.shape)
    work, peer = f"Scan of windows, {name}", "the same model, window by window"
    return Race(work, peer, 100, batched, lambda: loop(fitted, image[: window + 14]), down * across, 8 * across, check)


def beside_the_cascade(model, scenes, listed):
    """Both sides start from decoded images, on one thread, after a first call."""
    import cv2
    from skimage import data, feature

    from demur.data.images import as_grey
    from demur.data.images.boxes import read_boxes
    from demur.data.images.opening import open_images
    from demur.detection.scoring import Tally

    table, files = open_images(scenes)
    boxes, images = read_boxes(Path(listed), table), [as_grey(files.image(row)) for row in range(len(files))]
    detector, cascade = demur.load(model), feature.Cascade(data.lbp_frontal_face_cascade_filename())

    def ours(image):
        return detector.apply([image]).to_frame().select("x1", "y1", "x2", "y2").to_numpy()

    def theirs(image):
        found = cascade.detect_multi_scale(image, 1.2, 1, (24, 24), image.shape)
        return np.reshape([(f["c"], f["r"], f["c"] + f["width"], f["r"] + f["height"]) for f in found], (-1, 4))

    cv2.setNumThreads(1)
    results = {"Demur": [], "scikit-image's LBP cascade": []}
    seconds = dict.fromkeys(results, 0.0)
    with threadpool_limits(1):
        ours(images[0]), theirs(images[0])
        for row, image in enumerate(images):
            for name, detect in zip(results, (ours, theirs), strict=True):
                start = time.process_time()
                found = detect(image)
                seconds[name] += time.process_time() - start
                results[name].append((found, -np.arange(len(found), dtype=float), boxes.within(row, image.shape)[0]))
    print("| Detector | Found | False, of all boxes | CPU seconds |\n|---|--:|--:|--:|")
    for name, each in results.items():
        counts = Tally.of(each, 0.3).counts(-np.inf, np.ones(len(images), int))
        rates = (f"{some / max(total, 1):.1%} ({some}/{total})" for some, total in list(counts.values())[:2])
        print(f"| {name} | {' | '.join(rates)} | {seconds[name]:.1f} |")


if __name__ == "__main__":
    beside_the_cascade(*sys.argv[1:])
