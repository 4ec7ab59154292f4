"""Each mistake of the corpus gets one error, at the right place, with a hint; and its fix mends the text."""

from pathlib import Path

import pytest

from demur_dsl.source import edited
from tests.dsl.saying import only, said, unmark

PARAGRAPHS = Path(__file__).with_name("mistakes.txt").read_text(encoding="utf-8").strip().split("\n\n")[1:]


@pytest.mark.parametrize("paragraph", PARAGRAPHS, ids=lambda paragraph: paragraph.partition("\n")[0][-60:])
def test_mistake(paragraph):
    marked, verdict, *mended = (line.replace("⏎", "\n") for line in paragraph.split("\n"))
    text, bounds = unmark(marked)
    code, _, hint = verdict.partition(" ")
    diagnostic = only(text)
    assert (diagnostic.code, (diagnostic.span.start, diagnostic.span.end)) == (code, bounds), str(diagnostic)
    assert hint in diagnostic.hint
    if mended:
        assert edited(text, diagnostic.fix) == mended[0].removeprefix("-> ")
    if diagnostic.fix:
        assert said(edited(text, diagnostic.fix)) == ()
