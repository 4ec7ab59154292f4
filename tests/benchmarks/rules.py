"""Every combination rule beside its fastest peer. torchbelief is batched, and has all but the last three."""

import numpy as np

import demur
from tests.benchmarks import inputs
from tests.benchmarks.harness import Race, benchmark, same


@benchmark
def dense():
    import torchbelief as tb
    from torchbelief import decision

    yield _torchbelief("pcr6", 4, 3, 100_000, 4000, 25)
    sources, frame = inputs.dense(10, 2, 8000, np.random.default_rng(0)), tb.Frame(10)
    ours, theirs = [inputs.masses(10, *each) for each in sources], [inputs.tensor(10, *each) for each in sources]
    yield Race(
        "Dempster on 2 dense sources, 10 classes, `argmax betP`",
        "torchbelief",
        16,
        lambda: demur.decide("argmax betP", demur.combine(ours)),
        lambda: inputs.in_batches(lambda pair: decision.pignistic(tb.dempster(*pair, frame)[0], frame), theirs, 1024),
        8000,
        8000,
        lambda decisions, expected: same(decisions.score, expected.max(axis=1)),
    )


@benchmark
def rules():
    for rule in (
        "dempster",
        "conjunctive",
        "disjunctive",
        "yager",
        "dubois_prade",
        "pcr5",
        "cautious",
        "murphy",
        "mean",
    ):
        yield _torchbelief(rule, 4, 2, 200_000, 100_000, 2)
        yield _torchbelief(rule, 8, 2, 10_000, 300 if rule in {"dubois_prade", "pcr5"} else 10_000, 2)
    yield _torchbelief("discount", 4, 1, 200_000, 200_000, 2)
    for rule in ("pcr5", "dsmc", "dsmh"):
        yield _evidencelib(rule)


def _torchbelief(rule, count, sources, rows, peer_rows, target):
    import torchbelief as tb

    given, frame = inputs.dense(count, sources, rows, np.random.default_rng(count)), tb.Frame(count)
    ours = [inputs.masses(count, *each) for each in given]
    theirs = [inputs.tensor(count, masks, values[:peer_rows]) for masks, values in given]
    shares = np.linspace(0.5, 0.9, count)
    peer = {
        "conjunctive": lambda batch: tb.conjunctive(*batch, frame),
        # Its own normalisation stops dividing at 1e-8, and is wrong beyond.
        "cautious": lambda batch: _normalised(tb.cautious(*batch, frame, normalise=False)[0]),
        "mean": lambda batch: tb.average(batch[0]),
        "discount": lambda batch: tb.contextual_discount(batch[0], batch[0].new_tensor(shares), frame),
    }.get(rule, lambda batch: tb.combine(batch, frame, rule=rule)[0])
    if rule == "mean":
        import torch

        theirs = [torch.stack(theirs, -2)]
    width = 1 << count * (sources if rule in {"dubois_prade", "pcr5", "pcr6"} else 1)
    return Race(
        f"`{rule}`, {'contextual' if rule == 'discount' else f'{sources} dense sources'}, {count} classes",
        "torchbelief",
        target,
        lambda: demur.discount(ours[0], shares) if rule == "discount" else demur.combine(ours, rule),
        lambda: inputs.in_batches(peer, theirs, width),
        rows,
        peer_rows,
        lambda fused, expected: same(inputs.as_table(fused, peer_rows), expected),
    )


def _normalised(table):
    table[:, 0] = 0
    return table / table.sum(-1, keepdim=True)


def _evidencelib(rule):
    import evidencelib

    classes, focal = inputs.CLASSES[:3], inputs.names(3, range(1, 8))
    given = [values for _, values in inputs.dense(3, 3, 100_000, np.random.default_rng(3))]
    ours = [demur.Masses(values, focal, classes, "only A&B" if rule == "dsmh" else "any") for values in given]
    frame = evidencelib.Frame.dst(classes) if rule == "pcr5" else evidencelib.Frame.dsmt(classes)
    options = {"model": evidencelib.Frame.hybrid(classes, empty=["A&C", "B&C"])} if rule == "dsmh" else {}
    theirs = [[frame.mass(dict(zip(focal, values[row], strict=True))) for values in given] for row in range(100)]
    return Race(
        f"`{rule}`, 3 dense sources, 3 classes",
        "evidencelib",
        2,
        lambda: demur.combine(ours, rule),
        lambda: [getattr(first, rule)(*others, **options) for first, *others in theirs],
        100_000,
        100,
        lambda fused, expected: same(fused.values, [[each.mass(name) for name in fused.focal] for each in expected]),
    )
