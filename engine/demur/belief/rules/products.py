"""Sums of products of masses, one from each source, gathered by what their focal elements make together."""

from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from demur.arrays import Floats, Ints, blocks, require_memory
from demur_dsl.errors import TooLargeError

MAX_PRODUCTS = 3_000_000
MAX_FOCAL = 1 << 16
MAX_FUSED = 1 << 20
_WAY_OUT = "use `dempster`, `yager` or `murphy` on 2^Θ of up to 20 classes, `mean`, or fewer sources"
_WORTH_COMPILING = 10_000_000
"""Products, over all rows, beyond which the compiled loop pays for loading it. A numpy call costs about 2,000."""


class Stage(NamedTuple):
    """Takes in one more source."""

    keys: tuple[Any, ...]
    triples: Ints
    """For each product: its place among the keys so far, in the source, and among the new keys."""


@lru_cache(maxsize=32)
def plan_products(
    sources: tuple[tuple[Hashable, ...], ...],
    merge: Callable[[Any, Any], Any],
    finish: Callable[[Any], Any] | None = None,
    drop_empty: bool = False,
) -> list[Stage]:
    """Worked out once for each structure of sources, and then run on any number of rows."""
    stages, keys, count = [], sources[0], 0
    for number, focal in enumerate(sources[1:], 2):
        if (count := count + len(keys) * len(focal)) > MAX_PRODUCTS or len(keys) > MAX_FOCAL:
            raise TooLargeError(
                f"fusing {len(sources)} sources takes more than {count:,} products a row, with {len(keys):,} focal "
                f"elements after {number - 1} of them; {_WAY_OUT}"
            )
        made = [merge(key, element) for key in keys for element in focal]
        made = list(map(finish, made)) if finish and number == len(sources) else made
        if len(distinct := set(made) - {0} if drop_empty else set(made)) > MAX_FUSED:
            found = f"{len(distinct):,} focal elements, and the limit is {MAX_FUSED:,}"
            raise TooLargeError(f"fusing {number} sources gives {found}; {_WAY_OUT}")
        keys = tuple(sorted(distinct, key=_narrow_first))
        places = {key: place for place, key in enumerate(keys)}
        targets = np.array([places.get(key, -1) for key in made], np.intp)
        kept = np.flatnonzero(targets >= 0)
        stages.append(Stage(keys, np.column_stack([*np.divmod(kept, len(focal)), targets[kept]])))
    return stages


def _narrow_first(key: Any) -> Any:
    return (key.bit_count(), key) if isinstance(key, int) else key


def sum_products(stages: Sequence[Stage], weights: Sequence[Floats], logs: bool = False) -> tuple[Floats, Floats]:
    """The last keys × rows, normalised, and the total of each row; with `logs`, the log of that total."""
    count, size = weights[0].shape[1], len(stages[-1].keys)
    require_memory(count * size, f"{count:,} rows of {size:,} fused masses", "fuse fewer rows at a time")
    result, totals = np.empty((size, count)), np.empty(count)
    products = sum(len(stage.triples) for stage in stages)
    compiled = products > 32 * len(stages) and products * (count + 2000) > _WORTH_COMPILING and count > 0
    advance = _advance_logs if logs else _advance_compiled if compiled else _advance
    with np.errstate(divide="ignore", over="ignore", invalid="ignore"):
        for rows in blocks(count, max(len(stage.keys) for stage in stages), least=256):
            block = np.log(weights[0][:, rows]) if logs else weights[0][:, rows]
            for stage, source in zip(stages, weights[1:], strict=True):
                block = advance(stage, block, source[:, rows])
            if logs:
                top = np.maximum(block.max(axis=0, initial=-np.inf), -1e300)
                block = np.exp(block - top)
            np.sum(block, axis=0, out=totals[rows])
            np.multiply(block, 1 / totals[rows], out=result[:, rows])
            if logs:
                totals[rows] = np.log(totals[rows]) + top
    return result, totals


def _advance(stage: Stage, left: Floats, right: Floats) -> Floats:
    out, product, begun = np.empty((len(stage.keys), left.shape[1])), np.empty(left.shape[1]), set()
    for first, second, target in stage.triples.tolist():
        if target in begun:
            np.add(line := out[target], np.multiply(left[first], right[second], out=product), out=line)
        else:
            np.multiply(left[first], right[second], out=out[target])
            begun.add(target)
    return out


def _advance_compiled(stage: Stage, left: Floats, right: Floats) -> Floats:
    from demur.belief.rules.kernels import accumulate

    out = np.empty((len(stage.keys), left.shape[1]))
    accumulate(stage.triples, np.ascontiguousarray(left), np.ascontiguousarray(right), out)
    return out


def _advance_logs(stage: Stage, left: Floats, right: Floats) -> Floats:
    out, right = np.full((len(stage.keys), left.shape[1]), -np.inf), np.log(right)
    for part in blocks(len(stage.triples), left.shape[1]):
        first, second, target = stage.triples[part].T
        np.logaddexp.at(out, target, left[first] + right[second])
    return out
