"""Grows the training rows as a `scan` statement asks: with altered copies, and with the background windows that a
policy gets most wrong (Sung and Poggio, "Example-based learning for view-based human face detection")."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np

from demur.arrays import Floats, blocks, require_memory
from demur.data.dataset import Sample
from demur.data.images import Images, Pixels, Unusable, as_shares
from demur.data.images.opening import open_images
from demur.data.labelled import existing
from demur.data.splits import generator
from demur.detection.finding import Best, on_each
from demur.detection.jitter import jittered
from demur.detection.patch_sets import PatchSet, like
from demur.detection.pyramid import Band, bands
from demur.detection.windows import Scanner
from demur.setting import Setting
from demur.training.trainer import Trained, Trainer
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.scan import Jitter, Mine, Pyramid

Rate = Callable[[Pixels, np.random.Generator], Iterator[tuple[Band, Floats]]]
"""Gives an image's bands, and how much each window is wanted."""

_SHARE = 4
"""No image gives more than this many times an even share of the windows."""


def enriched(setting: Setting, training: Sample, dev: Sample | None) -> Sample:
    """Only training rows are ever copied, so a test row stays unseen."""
    plan = setting.plan
    pyramid, jitter, mine = plan.scan_step(Pyramid), plan.scan_step(Jitter), plan.scan_step(Mine)
    if pyramid and training.dataset.images is None:
        raise PolicyError(pyramid.say(Code.DATA, "a scan is trained on images, and these rows are a table"))
    if not pyramid or not (jitter or mine):
        return training
    backgrounds = open_images(existing(mine, "path", setting.folder))[1] if mine else None
    target, patches = setting.classes.index(pyramid.target), PatchSet.of(training.known, pyramid.window)
    rows = len(patches.truth) + (mine.keep * (mine.rounds + 1) if mine else 0)
    rows += int(np.count_nonzero(patches.truth == target)) * (jitter.copies if jitter else 0)
    require_memory(rows * pyramid.window**2, f"{rows:,} training patches", "lower `copies` or `keep`")
    if jitter:
        patches = _with_copies(patches, target, jitter, generator(setting.seed, "jitter"))
    if mine and backgrounds:
        label = 1 - target if mine.label is None else setting.classes.index(mine.label)
        policy = next(each for each in plan.policies if mine.by in (None, each.name) and not each.oracle)
        first_group, rate = int(patches.groups.max()) + 1, partial(_at_random, pyramid)
        for turn in range(mine.rounds + 1):
            if turn:
                rate = partial(_by_hardness, scanner_of(Trainer(setting, patches.sample(), dev).train(policy)))
            windows, owners = _mined(backgrounds, rate, patches.pixels, mine.keep, turn, setting.seed)
            patches = patches.plus(windows, label, owners + first_group)
    return patches.sample()


def scanner_of(trained: Trained) -> Scanner:
    trained.models.train_for(trained.policy.readings)
    return Scanner(trained.procedure, trained.models.states)


def _with_copies(patches: PatchSet, label: int, spec: Jitter, random: np.random.Generator) -> PatchSet:
    rows, model = np.tile(np.flatnonzero(patches.truth == label), spec.copies), patches.pixels[0]
    copies = np.empty((len(rows), *model.shape), model.dtype)
    for some in blocks(len(rows), model.size):
        shares = as_shares(patches.pixels[rows[some]]).astype(np.float64).reshape(-1, *np.atleast_3d(model).shape)
        copies[some] = np.rint(jittered(shares, spec, random) * np.iinfo(model.dtype).max).reshape(-1, *model.shape)
    return patches.plus(copies, label, patches.groups[rows])


def _mined(images: Images, rate: Rate, known: Pixels, keep: int, turn: int, seed: int) -> tuple[Pixels, np.ndarray]:
    """The most wanted windows, and their images. Each turn flips the images another way, and so sees new windows."""
    most = -(-_SHARE * keep // len(images))

    def best_of(row: int, image: Pixels) -> Best:
        flipped = like(known[0], image)[:: -1 if turn & 2 else 1, :: 1 if turn & 1 else -1]
        best = Best(most, known[:0])
        for band, wanted in rate(np.ascontiguousarray(flipped), generator(seed, "mining", turn, row)):
            rows = np.flatnonzero(wanted > (best.scores.min() if len(best.scores) == most else -1))
            if len(rows := rows[np.argpartition(-wanted[rows], most)[:most]] if len(rows) > most else rows):
                best.offer(np.asarray(band.patches(rows).read(np.arange(len(rows)))), wanted[rows])
        return best

    results = on_each(images, np.arange(len(images)), best_of, "backgrounds")
    bests = [Best(0, known[:0]) if isinstance(each, Unusable) else each for each in results]
    kept = np.argsort(-np.concatenate([each.scores for each in bests]), kind="stable")[:keep]
    owners = np.repeat(np.arange(len(bests)), [len(each.scores) for each in bests])
    return np.concatenate([each.items for each in bests])[kept], owners[kept]


def _at_random(spec: Pyramid, image: Pixels, random: np.random.Generator) -> Iterator[tuple[Band, Floats]]:
    return ((band, random.random(len(band))) for band in bands(image, spec, 1 << 16))


def _by_hardness(scanner: Scanner, image: Pixels, random: np.random.Generator) -> Iterator[tuple[Band, Floats]]:
    """False finds come first, by score; then the windows that passed through the most steps."""
    for band, flow in scanner.flows(image):
        wanted = random.random(len(band))
        for rows in flow.trail.values():
            wanted[rows] += 1
        rows, scores = scanner.found(flow)
        wanted[rows] = len(scanner.procedure.judges) + 1 + scores
        yield band, wanted
