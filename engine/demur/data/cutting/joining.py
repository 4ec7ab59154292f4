"""Mixed tiles that are made by joining halves of two tiles, for data that has none of its own."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from demur.arrays import Ints
from demur.data.cutting.squares import GROUP, LABEL
from demur.data.images import Batch, Images, Pixels, Unusable
from demur.data.labelled import Labelled
from demur.data.splits import describe_groups, generator
from demur.notes import tell
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import suggest
from demur_dsl.frame import write
from demur_dsl.operators.cutting import Tiles
from demur_dsl.plan import Plan


class Joined(Images):
    """The tiles, and after them one row for each pair: the left half of its first, and the right half of its second."""

    def __init__(self, tiles: Images, pairs: Ints) -> None:
        self.tiles, self.pairs = tiles, pairs

    def __len__(self) -> int:
        return len(self.tiles) + len(self.pairs)

    def _parts(self, row: int) -> list[int]:
        return [row] if row < len(self.tiles) else [*self.pairs[row - len(self.tiles)]]

    def name(self, row: int) -> str:
        return " joined to ".join(map(self.tiles.name, self._parts(row)))

    def image(self, row: int) -> Pixels:
        parts = [self.tiles.image(part) for part in self._parts(row)]
        left, right, half = parts[0], parts[-1], len(parts[0]) // 2
        if (left.shape, left.dtype) != (right.shape, right.dtype):
            raise Unusable("the two differ in depth or in colour")
        return np.concatenate([left[:, :half], right[:, half:]], axis=1)

    def runs(self, rows: Ints) -> list[Ints]:
        stretches = np.split(rows, np.flatnonzero(np.diff(rows < len(self.tiles))) + 1) if len(rows) else []
        return [run for each in stretches for run in (self.tiles.runs(each) if each[0] < len(self.tiles) else [each])]

    def read(self, run: Ints) -> Batch:
        return self.tiles.read(run) if run[0] < len(self.tiles) else super().read(run)


def with_joined(spec: Tiles, tiles: Labelled, plan: Plan) -> Labelled:
    """Groups are gathered into larger ones, with one of each label, and a tile is joined within one of these.

    So in every split both its halves come from test tiles.
    """
    assert tiles.images is not None
    cells, random = tiles.table.cells, generator(plan.study.seed, "join")
    codes, names = tiles.table.labels(
        LABEL, [*plan.unknown, *(label for each in plan.classes for label in each.labels)]
    )
    groups, labels, _ = describe_groups(codes, tiles.table.labels(GROUP)[0])
    order = np.lexsort((random.random(len(labels)), labels))
    ranks = np.empty(len(labels), np.intp)
    ranks[order] = np.arange(len(labels)) - np.searchsorted(labels[order], labels[order])
    families, merged = ranks[groups], {each.name: each.labels for each in plan.classes}
    mixed, pairs, texts = dict(tiles.mixed), [], []
    for (members,) in spec.join:
        sides = [[names.index(label) for label in merged.get(name, [name]) if label in names] for name in members]
        for name in (name for name, side in zip(members, sides, strict=True) if not side):
            raise PolicyError(
                spec.say(Code.UNKNOWN_CLASS, f"no tile is labelled `{name}`", suggest(name, names), "join")
            )
        pairs.append(_pairs(spec, [np.flatnonzero(np.isin(codes, side)) for side in sides], families, random))
        texts.append(write([members]))
        mixed[texts[-1]] = tuple(names[side[0]] for side in sides)
    first, second = np.concatenate(pairs).T
    ids, rows = tiles.table.text("id"), np.r_[np.arange(len(cells)), first]
    cells = cells[rows].with_columns(
        pl.concat([ids, ids[first] + " + " + ids[second]]).alias("id"),
        pl.concat([cells[LABEL], pl.Series(np.repeat(texts, spec.joins))]).alias(LABEL),
        (f"{tiles.table.name} " + pl.Series(families[rows]).cast(pl.String)).alias(GROUP),
    )
    tell(f"{tiles.table.name}: {len(first):,} mixed tiles are made, each by joining halves of two test tiles")
    table = replace(tiles.table, cells=cells, lines=None if tiles.table.lines is None else tiles.table.lines[rows])
    return replace(tiles, table=table, images=Joined(tiles.images, np.column_stack([first, second])), mixed=mixed)


def _pairs(spec: Tiles, sides: Sequence[Ints], families: Ints, random: np.random.Generator) -> Ints:
    firsts, seconds = sides[0], sides[1][np.argsort(families[sides[1]], kind="stable")]
    if not (firsts := firsts[np.isin(families[firsts], families[seconds])]).size:
        message = "no group holds tiles of both labels of a pair, so its halves could fall in two folds"
        raise PolicyError(spec.say(Code.DATA, message, "leave out `group`, or this pair", at="join"))
    firsts = np.sort(random.choice(firsts, spec.joins, replace=len(firsts) < spec.joins))
    low, high = (np.searchsorted(families[seconds], families[firsts], side) for side in ("left", "right"))
    return np.column_stack([firsts, seconds[random.integers(low, high)]])
