"""Groups of images that are told by their names."""

from dataclasses import replace

import polars as pl

from demur.data.tables import Table
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.data import Images

COLUMN = "together"


def with_groups(table: Table, spec: Images) -> Table:
    """Adds the column of groups that `together` asks for."""
    ids = table.text("id")
    if isinstance(spec.together, int):
        groups = (table.cells["id"].rank("ordinal") - 1) // spec.together
        groups = pl.select(ids.alias("id"), group=groups).select(pl.col("id").min().over("group")).to_series()
    else:
        hint = 'put brackets around what alike names share: "(.*)_" takes all before the last underscore'
        try:
            groups = ids.str.extract(str(spec.together))
        except pl.exceptions.PolarsError:
            raise PolicyError(spec.say(Code.DATA, "this is no regular expression", hint, at="together")) from None
        if (missed := groups.is_null().arg_true()).len():
            message = f"this takes no group from the name `{ids[missed[0]]}`"
            raise PolicyError(spec.say(Code.DATA, message, hint, at="together"))
    return replace(table, cells=table.cells.with_columns(groups.alias(COLUMN)))
