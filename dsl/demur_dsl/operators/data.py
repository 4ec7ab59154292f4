"""Where rows come from, and the views of them."""

from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.diagnostics import Code, Diagnostic
from demur_dsl.operators.base import Count, Operator, Shape, argument, operator, option
from demur_dsl.scope import Scope


class Loader(Operator):
    kind = "data"

    @property
    def gives_images(self) -> bool:
        return False


@operator
class Table(Loader):
    """Rows of a file: CSV, TSV or spaced text, xlsx, Parquet, ARFF, libsvm, npy, npz or MATLAB."""

    op: Literal["table"] = "table"
    path: str = argument("the file, relative to the policy file or to `--data-dir`")
    label: str | None = option(
        "the column of true classes, by name, by number from 1, or `last`; by default the one called label, class, "
        "target or truth, or the one that is usual in the format"
    )
    group: str | None = option("a column whose equal values never straddle a split")
    sheet: str | None = option("the sheet of a workbook, or the matrix of a `.npz` or `.mat` file")
    encoding: str | None = option("that of text which is not UTF-8 and has no byte order mark, such as windows-1252")


@operator
class Images(Loader):
    """Images: a folder a class, a folder with a file of labels, or an array file."""

    op: Literal["images"] = "images"
    path: str = argument("a folder, a `.npz` file with `images` and `labels`, or a `.npy` file")
    labels: str | None = option("a table with a row for each image: its file's name, its label and any other columns")
    label: str | None = option("the column of true classes; by default the only other one, or the one called label")
    group: str | None = option("a column whose equal values never straddle a split")
    together: Count | str | None = option(
        'groups by name: so many files in turn, or those alike in the brackets of a regular expression, as in "(.*)_"'
    )
    masks: str | None = option("a folder with a mask for each image, of the same name and size")
    legend: Annotated[tuple[tuple[str, str], ...], Shape.MAP] = option(
        "the label of each value of the masks, as in `{0: sand, 255: rock}`; by default the value itself", ()
    )
    boxes: str | None = option("a table with a row for each box: its image, x1, y1, x2, y2 and its label")

    paths = (*Loader.paths, "masks", "boxes")

    @property
    def gives_images(self) -> bool:
        return True

    @property
    def by_pixel(self) -> bool:
        """Parts of an image have labels, and the whole has none."""
        return bool(self.masks or self.boxes)

    def check(self, scope: Scope) -> Iterable[Diagnostic]:
        for one, other, what in (("masks", "boxes", "the labels"), ("group", "together", "the groups")):
            if getattr(self, one) and getattr(self, other):
                yield self.say(Code.MISPLACED, f"`{one}` and `{other}` both give {what}", "keep one", at=other)
        if self.legend and not self.masks:
            yield self.say(Code.MISPLACED, "`legend` has no effect without `masks`", "leave it out", at="legend")


@operator
class Builtin(Loader):
    """A set that ships inside scikit-learn, or scikit-image's `faces`, or its brick, grass and gravel `textures`."""

    op: Literal["builtin"] = "builtin"
    name: Literal["iris", "wine", "digits", "breast_cancer", "textures", "faces"] = argument("which one")

    @property
    def gives_images(self) -> bool:
        return self.name in ("textures", "faces")


class Extractor(Operator):
    kind = "features"
    cost: Annotated[float, Field(ge=0)] = option("what a row pays, once, if it reaches a step that needs the view", 0.0)


@operator
class Columns(Extractor):
    """Numeric columns of the table."""

    op: Literal["columns"] = "columns"
    patterns: tuple[str, ...] = argument("names, in which `*` stands for any text; by default all with no role", ())
