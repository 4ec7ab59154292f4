"""Which metrics and policies are worth a reader's time."""

from collections.abc import Sequence
from typing import TypeVar

from demur.data.labelled import BACKGROUND
from demur.study.results import Results
from demur_dsl.metrics import METRICS, VERIFICATION

Item = TypeVar("Item")

_POLICIES_ON_A_PAGE = 16
_FEWEST_OF_A_SWEEP = 3
_LINES_AROUND_A_TABLE = 5
_ALWAYS = ("accuracy", "error", "risk", "rejected", "u65")
_IF_THEY_OCCUR = ("deferred", "imprecise", "invalid", "cost")
_OF_DETECTORS = ("hits", "misses", "false_alarms", "delta_h", "mutual_information")
_REPEATS = {"u80": "u65", "coverage": "accuracy", "mean_class_accuracy": "accuracy"}
"""Metrics that say nothing where they equal another."""


def values(results: Results, metric: str) -> list[float | None]:
    return [policy.metrics[metric].value for policy in results.policies.values()]


def main_metrics(results: Results) -> list[str]:
    wanted = {*(VERIFICATION if results.verification else _ALWAYS), *results.compared, *results.front_metrics}
    if len(results.classes) == 2 and results.classes[1] == BACKGROUND and not results.verification:
        wanted = wanted - {"accuracy", "risk", "rejected"} | {*_OF_DETECTORS}
    wanted |= {metric for metric in (*_IF_THEY_OCCUR, "rejected") if any(values(results, metric))}
    wanted |= {"unknown_rejected"} if results.unknown else set()
    wanted |= {"set_size"} if "imprecise" in wanted else set()
    return [metric for metric in dict.fromkeys([*VERIFICATION, *METRICS]) if metric in wanted]


def further_metrics(results: Results) -> list[str]:
    """The rest, where they are defined and repeat no other."""
    silent = {*main_metrics(results), *_IF_THEY_OCCUR, "decided", "set_size"}
    silent |= {metric for metric, twin in _REPEATS.items() if values(results, metric) == values(results, twin)}
    return [metric for metric in METRICS if metric not in silent and set(values(results, metric)) != {None}]


def titled(results: Results, name: str, shown: str = "") -> str:
    """An oracle is marked wherever it is named."""
    return (shown or name) + " (oracle)" * results.policies[name].oracle


def families(results: Results) -> dict[str, list[str]]:
    """The policies that each `policy` statement made."""
    members: dict[str, list[str]] = {}
    for name, policy in results.policies.items():
        members.setdefault(policy.family, []).append(name)
    return members


def featured(results: Results, room: int = _POLICIES_ON_A_PAGE, among: Sequence[str] = ()) -> list[str]:
    """The baseline, every policy that is in no sweep, and as much of each sweep as there is room for.

    `among` is a wider choice to keep to, so that no detail is shown of a policy that the comparison leaves out.
    """
    if len(candidates := set(among or results.policies)) <= room:
        return list(among or results.policies)
    statements = sorted(([name for name in each if name in candidates] for each in families(results).values()), key=len)
    chosen = {results.baseline}
    for done, members in enumerate(statements):
        share = (room - len(chosen - set(members))) // (len(statements) - done)
        chosen.update(_of_sweep(results, members, max(share, _FEWEST_OF_A_SWEEP)))
    return [name for name in results.policies if name in chosen]


def featured_within(results: Results, lines: int, among: Sequence[str]) -> list[str]:
    """The policies whose answer tables take about that many lines."""
    return featured(results, lines // (len(results.classes) + _LINES_AROUND_A_TABLE), among)


def omission(results: Results, shown: Sequence[str], file: str = "comparison.csv") -> list[str]:
    if len(shown) == len(results.policies):
        return []
    return [
        f"{len(shown)} of {len(results.policies):,} policies are shown: of each sweep its ends, its best "
        f"{results.compared[0]} and a spread of the rest, the front first. {file} has them all."
    ]


def evenly(items: Sequence[Item], count: int) -> list[Item]:
    """One from the middle of each of `count` equal stretches."""
    count = min(count, len(items))
    return [items[(2 * place + 1) * len(items) // (2 * count)] for place in range(count)]


def _of_sweep(results: Results, members: list[str], count: int) -> set[str]:
    lead = results.compared[0]
    sign = 1 if METRICS[lead].higher_is_better else -1
    best = max(members, key=lambda name: sign * (results.policies[name].metrics[lead].value or 0))
    chosen, front = {members[0], members[-1], best} | ({results.baseline} & set(members)), set(results.front)

    def merits(name: str) -> tuple[float | None, ...]:
        return tuple(results.policies[name].metrics[metric].value for metric in results.front_metrics)

    # Long stretches of a sweep often decide alike, and one of them is enough.
    for pool in ([name for name in members if name in front], members):
        taken = set(map(merits, chosen))
        distinct = [name for key, name in {merits(name): name for name in pool}.items() if key not in taken]
        chosen.update(evenly(distinct, count - len(chosen)))
    return chosen.union(evenly([name for name in members if name not in chosen], count - len(chosen)))
