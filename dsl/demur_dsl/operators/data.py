"""Where rows come from, and the views of them."""

from typing import Annotated, Literal

from pydantic import Field

from demur_dsl.operators.base import Operator, argument, operator, option


class Loader(Operator):
    kind = "data"


@operator
class Table(Loader):
    """Rows of a CSV, TSV or ARFF file."""

    op: Literal["table"] = "table"
    path: str = argument("the file, relative to the policy file or to `--data-dir`")
    label: str | None = option("the column of true classes; by default the one called label, class, target or truth")
    group: str | None = option("a column whose equal values never straddle a split")


@operator
class Images(Loader):
    """Images: a folder a class, a folder with a file of labels, or an array file."""

    op: Literal["images"] = "images"
    path: str = argument("a folder, a `.npz` file with `images` and `labels`, or a `.npy` file")
    labels: str | None = option("a table with a row for each image: its file's name, its label and any other columns")
    label: str | None = option("the column of true classes; by default the only other one, or the one called label")
    group: str | None = option("a column whose equal values never straddle a split")


@operator
class Builtin(Loader):
    """A set that ships inside scikit-learn."""

    op: Literal["builtin"] = "builtin"
    name: Literal["iris", "wine", "digits", "breast_cancer"] = argument("which one")


class Extractor(Operator):
    kind = "features"
    cost: Annotated[float, Field(ge=0)] = option("what a row pays, once, if it reaches a step that needs the view", 0.0)


@operator
class Columns(Extractor):
    """Numeric columns of the table."""

    op: Literal["columns"] = "columns"
    patterns: tuple[str, ...] = argument("names, in which `*` stands for any text; by default all with no role", ())
