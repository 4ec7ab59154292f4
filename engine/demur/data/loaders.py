"""What each kind of `data` statement opens."""

from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from demur.data.labelled import LABEL_COLUMNS, Labelled, existing, labelled
from demur.data.tables import Saved, as_table, read_table
from demur.registry import implements
from demur_dsl.operators import data as specs


@implements(specs.Table)
def _load_table(spec: specs.Table, folder: Path) -> Labelled:
    return labelled(read_table(existing(spec, "path", folder), saved=Saved(spec.sheet, spec.encoding)), spec)


@implements(specs.Images)
def _load_images(spec: specs.Images, folder: Path) -> Labelled:
    from demur.data.images.labelling import open_labelled
    from demur.data.images.together import COLUMN, with_groups

    listed, boxes = (existing(spec, at, folder) if getattr(spec, at) else None for at in ("labels", "boxes"))
    table, images = open_labelled(spec, existing(spec, "path", folder), listed, boxes)
    others = [column for column in table.columns if column not in {*table.index_columns(), spec.group}]
    usual = others if len(others) == 1 else (*LABEL_COLUMNS, "labels")
    source = Labelled(table, "", spec.group) if spec.by_pixel else labelled(table, spec, usual)
    if spec.together:
        source = replace(source, table=with_groups(table, spec), group=COLUMN)
    whole = replace(source.table, file_digest=lambda: sha256(table.digest().encode() + images.digest()).hexdigest())
    return replace(source, table=whole, images=images)


@implements(specs.Builtin)
def _load_builtin(spec: specs.Builtin, folder: Path) -> Labelled:
    if spec.gives_images:
        from demur.data.images.faces import faces
        from demur.data.images.textures import textures

        table, images = faces() if spec.name == "faces" else textures()
        return Labelled(table, "label", images=images)
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{spec.name}")()
    columns = dict(zip(map(str, bunch.feature_names), bunch.data.T, strict=True))
    return Labelled(as_table({**columns, "label": bunch.target_names[bunch.target]}, spec.name), "label")
