import html
import re

import polars as pl
import pytest
from markdown_it import MarkdownIt

import demur
from demur.report.formats import latex
from demur.report.wording import printable


def test_every_format_has_the_same_figures(eight_errors):
    assert "8.0% (8/100) [" in eight_errors.to_markdown()
    assert r"8.0\% (8/100)" in eight_errors.to_latex()
    assert "8.0% (8/100)" in re.sub("<.*?>", "", eight_errors._repr_html_())
    assert eight_errors.to_frame()["error"].to_list() == [0.08, 0]


def test_asking_for_another_table_names_those_there_are(eight_errors):
    with pytest.raises(demur.InputError, match="`comparison` or `answers`"):
        eight_errors.to_markdown("front")


def test_labels_stay_text_in_markdown(awkward):
    rendered = MarkdownIt().enable("table").render(awkward.to_markdown("answers"))
    names = re.findall(r"<tr>\n<td[^>]*>([^<]*)</td>", rendered)
    assert list(map(html.unescape, names)) == list(map(printable, awkward.results.classes))


@pytest.mark.parametrize(
    ("text", "written"),
    [
        ("<script>", r"\textless{}script\textgreater{}"),
        ("a|b", r"a\textbar{}b"),
        ("50% & _x_", r"50\% \& \_x\_"),
        (r"\input{x}", r"\textbackslash{}input\{x\}"),
        ("Θ∪é", r"\ensuremath{\Theta}\ensuremath{\cup}\'{e}"),
        ("[1]--*", "{[}1]-{}-{*}"),
        ("玫", r"\ifdefined\Umathchar{}玫\else{[U+73AB]}\fi{}"),
        ("=1+1", "=1+1"),
        ("-1", "-1"),
    ],
)
def test_labels_stay_text_in_latex(text, written):
    assert latex.escape(text) == written


def test_latex_tables_escape_lines_and_headings(awkward):
    text = awkward.to_latex("answers")
    assert r"\input" not in text
    assert r"& \textbackslash{}input\{x\}" in text
    assert "\n" + r"\textbackslash{}input\{x\} &" in text


@pytest.mark.parametrize("file", ["answers.csv", "decisions.csv"])
def test_labels_stay_text_in_csv(awkward, tmp_path, file):
    awkward.save(tmp_path)
    table = pl.read_csv(tmp_path / file, infer_schema=False)
    assert set(table["truth"]) == set(awkward.results.classes) - {"=1+1"} | {"'=1+1"}
    assert {"'=1+1", "-1"} <= set(table["decision"])
