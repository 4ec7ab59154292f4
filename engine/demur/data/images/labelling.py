"""The labels of images: the names of their folders, or the lines of a file."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from demur.data.images.array_files import ARRAY_SUFFIXES
from demur.data.images.opening import open_images
from demur.data.images.sources import Images, Listed
from demur.data.tables import Table, read_table
from demur.notes import tell
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.errors import InputError, listing
from demur_dsl.operators import data as specs


def open_labelled(
    spec: specs.Images, path: Path, listed: Path | None, boxes: Path | None = None
) -> tuple[Table, Images]:
    """`listed` is the file of labels and `boxes` that of the boxes, where there is one."""
    if not path.is_dir() and path.suffix.lower() not in ARRAY_SUFFIXES:
        message = f"`{path}` is neither a folder nor a `.npz` or `.npy` file"
        raise PolicyError(spec.say(Code.DATA, message, "name the folder that holds the images", at="path"))
    found, images = open_images(path, [each for each in (listed, boxes) if each])
    if listed:
        return _by_file(found, read_table(listed)) if path.is_dir() else (_by_place(found, read_table(listed)), images)
    if len(found.columns) > 1 or spec.by_pixel:
        return found, images
    if isinstance(images, Listed) and (sorted_in_folders := _by_folder(found, images)):
        return sorted_in_folders
    own_way = "put each class in a folder of its own" if path.is_dir() else "save a `.npz` with `images` and `labels`"
    hint = f'{own_way}, or add `with labels="labels.csv"`'
    raise PolicyError(spec.say(Code.DATA, f"the images of `{path}` have no labels", hint, at="path"))


def _by_folder(found: Table, images: Listed) -> tuple[Table, Images] | None:
    """The label is the first folder of each path. None if no image is in a folder."""
    cells = found.cells.with_columns(label=pl.col("id").str.extract("^([^/]+)/"))
    if not (kept := cells["label"].is_not_null()).any():
        return None
    if not kept.all():
        tell(f"{found.name}: left out {listing(cells['id'].filter(~kept), 'and', 3)}, in no class's folder")
    return replace(found, cells=cells.filter(kept)), Listed([images.entries[row] for row in kept.arg_true()])


def match_images(found: Table, table: Table) -> tuple[str, pl.Series]:
    """The column of a table that names the most images, and for each line the id of its image, or null."""
    spellings = _spellings(found.text("id"))
    matches = {
        column: _plain(table.text(column)).replace_strict(spellings["spelling"], spellings["id"], default=None)
        for column in table.columns
    }
    column = max(matches, key=lambda each: matches[each].drop_nulls().n_unique(), default=None)
    if column is None or not matches[column].count():
        raise InputError(f"{table.name}: no column names an image of {found.name}, such as `{found.cells['id'][0]}`")
    return column, matches[column]


def _by_file(found: Table, labels: Table) -> tuple[Table, Images]:
    """A row for each line of the labels. The column that names the most images becomes `id`."""
    column, matched = match_images(found, labels)
    written = labels.text(column)
    if (blank := written.is_null().arg_true()).len():
        raise InputError(f"{labels.place(blank[0])}: column `{column}` is empty, so this row names no image")
    ids = matched.fill_null(written).alias("id")
    if (again := (~ids.is_first_distinct()).arg_true()).len():
        raise InputError(f"{labels.place(again[0])}: `{ids[again[0]]}` is listed twice; keep one line an image")
    if (absent := matched.is_null().arg_true()).len():
        names = listing(written.gather(absent), "or", 3)
        tell(f"{labels.place(absent[0])}: {found.name} holds no image that is found by the name {names}")
    if (unlisted := found.cells["id"].filter(~found.cells["id"].is_in(ids.implode()))).len():
        tell(f"{found.name}: left out {listing(unlisted, 'and', 3)}, not listed in {labels.name}")
    others = [
        labels.cells[name].alias("input_id" if name == "id" else name) for name in labels.columns if name != column
    ]
    table = replace(labels, cells=pl.DataFrame([ids, *others]), opening=None)
    return table, Listed([Path(found.name, each) for each in ids])


def _by_place(found: Table, labels: Table) -> Table:
    """The lines of the labels stand in the order of an array's images."""
    if len(labels) != len(found):
        raise InputError(f"{labels.name} has {len(labels):,} rows, and {found.name} holds {len(found):,} images")
    ids = [] if "id" in labels.columns else [found.cells["id"]]
    return replace(labels, cells=pl.DataFrame([*ids, *labels.cells]), opening=None)


def _plain(paths: pl.Series) -> pl.Series:
    return paths.str.normalize("NFC").str.replace_all("\\", "/", literal=True).str.strip_prefix("./")


def _spellings(ids: pl.Series) -> pl.DataFrame:
    """An image goes by its path, or by its name if no other has it; with or without the suffix."""
    paths = _plain(ids)
    names = paths.str.replace("^.*/", "")
    forms = [paths, names, *(each.str.replace(r"\.[^.]*$", "") for each in (paths, names))]
    unique = [pl.DataFrame({"spelling": form, "id": ids}).filter(form.is_unique()) for form in forms]
    return pl.concat(unique).unique("spelling", keep="first")
