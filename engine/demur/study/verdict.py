"""What the numbers of a study come to. No one number ranks policies that may refuse, so none is called the best."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np

from demur.study.results import PolicyResult
from demur_dsl.errors import listing
from demur_dsl.metrics import METRICS


def front(policies: Mapping[str, PolicyResult], compared: Sequence[str]) -> tuple[list[str], list[str]]:
    """The policies that no other matches on every metric and beats on one, and those metrics."""
    policies = {name: policy for name, policy in policies.items() if not policy.oracle}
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
    kinds: dict[str, list[str]] = {}
    for name, policy in policies.items():
        gaps = policy.versus_baseline.items()
        found = [f"{'higher' if (gap.value or 0) > 0 else 'lower'} {metric}" for metric, gap in gaps if gap.significant]
        if gaps:
            kinds.setdefault(" and ".join(found), []).append(name)
    sentences = ["There is no second policy to compare."]
    if kinds:
        alike, metrics = kinds.pop("", []), " or ".join(compared)
        opening = f"{_named(alike, policies)} cannot be" if alike else "Every policy can be"
        sentences = [f"{opening} told apart from `{baseline}` on {metrics}."]
        sentences += [
            f"{_named(names, policies)} {'has' if len(names) == 1 else 'have'} {kind}." for kind, names in kinds.items()
        ]
    if oracles := [name for name, policy in policies.items() if policy.oracle]:
        sentences.append(
            f"An oracle looks at the true class, so it is no result and is not ranked: {_named(oracles, policies)}."
        )
    return " ".join(sentences)


def _named(names: Sequence[str], policies: Mapping[str, PolicyResult]) -> str:
    """A stretch of a sweep over one option is named by its ends: `sure[below=0.1..0.8]`."""
    chosen, shown = set(names), []
    for (family, is_chosen), group in groupby(policies, lambda name: (policies[name].family, name in chosen)):
        run = list(group) if is_chosen else []
        if len(run) > 2 and len(first := policies[run[0]].swept) == 1:
            [(option, low)], [high] = first.items(), policies[run[-1]].swept.values()
            run = [f"{family}[{option}={low}..{high}]"] if low[-1].isdigit() or low.endswith("%") else run
        shown += run
    return listing(shown, "and", 6)


def cautions(policies: Mapping[str, PolicyResult], folds: int, of_trials: bool = False) -> list[str]:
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
            and not (policy.swept or of_trials)
        ):
            notes.append(f"`{name}` is right less often than a coin, so its delta_h is no merit")
    return notes


def _range(values: Sequence[float | None]) -> str:
    defined = sorted({f"{value:.4g}" for value in values if value is not None}, key=float)
    return " to ".join(dict.fromkeys([defined[0], defined[-1]])) if defined else "undefined"
