"""The metrics that a study reports and that `tune` can name."""

from typing import NamedTuple


class Metric(NamedTuple):
    meaning: str
    higher_is_better: bool
    is_share: bool = True


METRICS = {
    "accuracy": Metric("the answer is exactly the truth", True),
    "error": Metric("there is an answer and it does not contain the truth", False),
    "risk": Metric("errors among answers", False),
    "rejected": Metric("rows that are rejected", False),
    "deferred": Metric("rows that are deferred", False),
    "imprecise": Metric("rows whose answer is not one class", False),
    "invalid": Metric("rows that cannot be evaluated", False),
    "decided": Metric("rows that have an answer", True),
    "coverage": Metric("the answer contains the truth", True),
    "u65": Metric("utility-discounted accuracy: a right answer that names two classes is worth 0.65", True),
    "u80": Metric("the same, where it is worth 0.80", True),
    "set_size": Metric("mean number of classes that an answer names", False, is_share=False),
    "cost": Metric("mean feature cost a row", False, is_share=False),
    "unknown_rejected": Metric("rows of unknown classes that are rejected", True),
    "mean_class_accuracy": Metric("mean over the classes of their accuracies", True),
    "hits": Metric("with two classes, rows of the first, the target, that are answered as it", True),
    "misses": Metric("rows of the target that are answered as the other class", False),
    "false_alarms": Metric("rows of the other class that are answered as the target", False),
    "delta_h": Metric("bits of uncertainty removed, from the mean class accuracy", True, is_share=False),
    "mutual_information": Metric("bits that the decision tells of the truth", True, is_share=False),
    "aurc": Metric("area under the risk-coverage curve", False),
    "auroc": Metric("with two classes, area under the ROC curve of the first class's betP", True),
    "open_auroc": Metric("area under the ROC curve of known rows against unknown ones", True),
    "oscr": Metric("area under the curve of known rows right against unknown rows accepted", True),
    "far": Metric("impostor trials that are accepted, of those with a score", False),
    "frr": Metric("genuine trials that are refused, of those with a score", False),
    "hter": Metric("mean of far and frr", False),
    "eer": Metric("hter of the policy's one score, at the threshold where far and frr are closest", False),
}

VERIFICATION = ("far", "frr", "hter", "eer")
"""Defined on trials alone."""
THRESHOLD_FREE = ("aurc", "auroc", "open_auroc", "oscr")
TUNABLE = tuple(name for name in METRICS if name not in {*THRESHOLD_FREE, *VERIFICATION, "unknown_rejected"})
"""A goal cannot name `unknown_rejected`: unknown classes are never tuned on."""
