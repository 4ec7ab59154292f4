"""Fusing and deciding, through the public API."""

import math

import numpy as np

import demur
from tests.benchmarks import inputs
from tests.benchmarks.harness import Race, benchmark, same

SENTENCE = "reject by bel then argmax pl over 2^Θ with r=0.5"


def as_masks(decisions):
    return decisions.sets @ (1 << np.arange(len(decisions.classes)))


@benchmark
def pairwise():
    yield _pairwise(3, 1_000_000, 400_000, 15)
    yield _pairwise(10, 100_000, 256, 3000)


def _pairwise(count, rows, peer_rows, target):
    import torch
    import torchbelief as tb
    from torchbelief import transforms

    sources = list(inputs.pairwise(count, rows, np.random.default_rng(count)))
    ours = [inputs.masses(count, *source) for source in sources]
    theirs = [inputs.tensor(count, masks, values[:peer_rows]) for masks, values in sources]
    frame, singles = tb.Frame(count), 1 << torch.arange(count)
    factors = frame.cardinality(theirs[0]).clamp_min(1) ** -0.5

    def peer(batch):
        # Multiplying the commonalities of all the sources is quicker than `tb.combine`, which goes pair by pair.
        fused = transforms.mass_from_commonality(
            math.prod(transforms.commonality(each, frame) for each in batch), frame
        )
        fused[:, 0] = 0
        belief = transforms.belief(fused / fused.sum(-1, keepdim=True), frame)
        top, best = belief[:, singles].max(-1)
        rejected = top < belief.gather(1, (frame.theta ^ singles[best])[:, None])[:, 0]
        return torch.where(rejected, 0, ((1 - belief.flip(-1)) * factors).argmax(-1))

    return Race(
        f"{count} classes, {len(sources)} pairwise sources, Dempster, `{SENTENCE}`",
        "torchbelief",
        target,
        lambda: demur.decide(SENTENCE, demur.combine(ours)),
        lambda: inputs.in_batches(peer, theirs, 1 << count),
        rows,
        peer_rows,
        lambda decisions, expected: same(as_masks(decisions), expected),
    )


@benchmark
def hyper():
    yield _hyper(3, 1_000_000, 3000, 1000)
    yield _hyper(5, 400_000, 12, 100_000)


def _hyper(count, rows, peer_rows, target):
    import evidencelib

    sentence = "argmax betP over D^Θ with r=0.7"
    masks = [*(1 << place for place in range(count)), (1 << count) - 1]
    values = np.random.default_rng(count).dirichlet(np.ones(len(masks)), rows)
    ours, frame = inputs.masses(count, masks, values), evidencelib.Frame.dsmt(inputs.CLASSES[:count])
    theirs = [frame.mass(dict(zip(inputs.names(count, masks), row, strict=True))) for row in values[:peer_rows]]
    weighted = [(element, element.cardinality**-0.7) for element in frame.elements() if element]
    return Race(
        f"`{sentence}`, {count} classes",
        "evidencelib",
        target,
        lambda: demur.decide(sentence, ours),
        lambda: [max(weighted, key=lambda pair: mass.pignistic_of(pair[0]) * pair[1])[0] for mass in theirs],
        rows,
        peer_rows,
        lambda decisions, expected: same(
            [frame.proposition(text) == element for text, element in zip(decisions.decision, expected, strict=False)],
            [True] * peer_rows,
        ),
    )


@benchmark
def margins():
    from sklearn.datasets import make_classification
    from sklearn.svm import SVC

    features, truth = make_classification(12_300, 16, n_informative=10, n_classes=5, class_sep=1.1, random_state=0)
    svc = SVC(decision_function_shape="ovo").fit(features[:6300], truth[:6300])
    rows = features[6300:]
    work = f"RBF margins, {len(svc.support_):,} support vectors"
    ours, theirs = (lambda: demur.svm_margins(svc, rows)), (lambda: svc.decision_function(rows))
    yield Race(work, "scikit-learn", 10, ours, theirs, len(rows), len(rows), same)
