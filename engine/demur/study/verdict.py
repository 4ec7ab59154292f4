"""What the numbers of a study come to. No one number ranks policies that may refuse, so none is called the best."""

from collections.abc import Mapping, Sequence

import numpy as np

from demur.study.results import PolicyResult
from demur_dsl.errors import listing
from demur_dsl.metrics import METRICS


def front(policies: Mapping[str, PolicyResult], compared: Sequence[str]) -> tuple[list[str], list[str]]:
    """The policies that no other matches on every metric and beats on one, and those metrics."""
    extra = [
        name for name in ("unknown_rejected", "cost") if any(each.metrics[name].value for each in policies.values())
    ]
    names = [*compared, *extra]
    merits = np.array(
        [
            [(each.metrics[name].value or 0) * (1 if METRICS[name].higher_is_better else -1) for name in names]
            for each in policies.values()
        ]
    )
    beaten = [((own <= merits).all(axis=1) & (own < merits).any(axis=1)).any() for own in merits]
    return [name for name, lost in zip(policies, beaten, strict=True) if not lost], names


def summary(policies: Mapping[str, PolicyResult], baseline: str, compared: Sequence[str]) -> str:
    if len(policies) == 1:
        return f"`{baseline}` is the only policy, so there is nothing to compare."
    kinds: dict[str, list[str]] = {}
    for name, policy in policies.items():
        gaps = policy.versus_baseline.items()
        found = [f"{'higher' if (gap.value or 0) > 0 else 'lower'} {metric}" for metric, gap in gaps if gap.significant]
        if name != baseline:
            kinds.setdefault(" and ".join(found), []).append(name)
    alike, metrics = kinds.pop("", []), " or ".join(compared)
    opening = f"{listing(alike, 'and', 6)} cannot be" if alike else "Every policy can be"
    sentences = [f"{opening} told apart from `{baseline}` on {metrics}."]
    sentences += [
        f"{listing(names, 'and', 6)} {'has' if len(names) == 1 else 'have'} {kind}." for kind, names in kinds.items()
    ]
    return " ".join(sentences)


def cautions(policies: Mapping[str, PolicyResult], folds: int) -> list[str]:
    notes = []
    for name, policy in policies.items():
        if policy.goal and policy.goal.met < folds:
            best = ", ".join(f"{metric} {_range(values)}" for metric, values in policy.goal.reached.items())
            notes.append(
                f"`{name}` cannot meet its goal ({policy.goal.text}) on {folds - policy.goal.met} of {folds} splits, "
                f"where it takes the values that come nearest; on held-out training rows it reached {best}"
            )
        if (
            policy.metrics["delta_h"].value
            and (policy.metrics["mean_class_accuracy"].value or 0) < 0.5
            and not policy.swept
        ):
            notes.append(f"`{name}` is right less often than a coin, so its delta_h is no merit")
    return notes


def _range(values: Sequence[float | None]) -> str:
    defined = sorted({f"{value:.4g}" for value in values if value is not None}, key=float)
    return " to ".join(dict.fromkeys([defined[0], defined[-1]])) if defined else "undefined"
