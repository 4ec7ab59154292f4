"""How each kind of model is applied. `Model.apply` and `demur apply` both start at `way_of`."""

from collections.abc import Iterator, Sequence
from os import PathLike, fspath
from typing import Any

import polars as pl

from demur.belief.masses import Masses
from demur.cluster import Cluster
from demur.data.tables import Saved, as_table, read_table
from demur.data.trials.files import text_format
from demur.policy.decisions import Decisions
from demur.shipping.fitted import Fitted
from demur.shipping.streaming import decide_in_batches
from demur.shipping.ways import Options, Way
from demur_dsl.operators.image_features import ImageExtractor


def way_of(fitted: Fitted, options: Options) -> Way:
    plan = fitted.plan
    if plan.verifies or not any(isinstance(each.extractor, ImageExtractor) for each in plan.features):
        return OnTables(fitted, options)
    if plan.scan:
        from demur.shipping.on_scenes import OnScenes

        return OnScenes(fitted, options)
    from demur.shipping.on_images import OnImages
    from demur.shipping.on_tiles import OnTiles

    if plan.cut:
        return OnTiles(fitted, options)
    return OnImages(fitted, options)


class OnTables(Way):
    takes = "tables"
    heeds = ("sheet", "encoding")

    def apply(self, given: Any) -> Decisions:
        if isinstance(given, str | PathLike):
            given = read_table(fspath(given), text_format(self.fitted.plan))
        return self.fitted.decide(given if isinstance(given, Masses) else as_table(given))

    def frames(self, paths: Sequence[str], cluster: Cluster | None) -> Iterator[pl.DataFrame]:
        return decide_in_batches(self.fitted, paths, Saved(self.options.sheet, self.options.encoding), cluster)
