import json
import re

import pytest

from demur.report import wording
from demur.report.content.answers import answers
from demur.report.documents import tables
from demur.report.selection import featured, main_metrics


def words(text):
    return " ".join(text.split())


def test_eight_errors_in_a_hundred(eight_errors, printed):
    assert "8.0% (8/100)" in printed(eight_errors)
    assert json.loads(eight_errors.to_json())["policies"]["plain"]["metrics"]["error"]["value"] == 0.08


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0.0%"), (1, "100.0%"), (0.08, "8.0%"), (0.0002, "0.02%"), (0.99999, "99.999%")]
)
def test_a_share_reads_as_none_or_all_only_if_it_is(share, text):
    assert wording.percent(share) == text


def test_marks_and_answer_tables(eight_errors, printed):
    text = words(printed(eight_errors, 200))
    assert "plain † 92.0% (92/100) [" in text
    assert re.search(r"sure ◆ 92.0% \(92/100\) \[.*?\] 0.0% \(0/100\) \*", text)
    assert re.search(r"truth cat dog \(rejected\) ─+ cat 46 0 4 dog 0 46 4", text)
    assert eight_errors.results.summary in text


def test_metrics_that_say_nothing_are_left_out(eight_errors, noisy):
    assert main_metrics(eight_errors.results) == ["accuracy", "error", "risk", "rejected", "u65"]
    assert "imprecise" in main_metrics(noisy("policy sets = argmax pl over 2^Θ with r=0.3").results)


@pytest.mark.parametrize("columns", [20, 80])
def test_nothing_is_cut_short(noisy, printed, columns):
    name, label = "cautious_" * 10 + "one", "long" * 30
    comparison = noisy(f"policy {name} = argmax betP", ["a", label])
    text, accuracy = printed(comparison, columns), comparison[name].metrics["accuracy"]
    assert re.search(rf"^{name} +[\d.]+% \({accuracy.count}/80\)", text, re.MULTILINE)
    assert re.search(rf"^{label} +\d+", text, re.MULTILINE)


def test_labels_are_neither_markup_nor_escapes(awkward, printed):
    text = printed(awkward)
    assert "[red]x[/red]" in text
    assert r"\x1b[31mred" in text
    assert "\x1b" not in text
    assert {"rejected", "(rejected)"} <= set(answers(awkward.results, "plain").header)


def test_a_sweep_shows_a_few_and_says_so(sweep, printed):
    text, shown = printed(sweep), featured(sweep.results, 10)
    assert "10 of 101 policies are shown" in words(text)
    assert {"plain", "sure[below=0.01]", "sure[below=1]"} <= set(shown)
    assert len(set(shown) & set(sweep.results.front)) > 5
    assert max(map(len, text.splitlines())) <= 80
    assert len(text.splitlines()) < 160


@pytest.mark.parametrize("classes", [26, 200])
def test_many_classes_fit_the_screen(noisy, printed, classes):
    text = printed(noisy("policy plain = argmax betP", [f"c{n}" for n in range(classes)], 4))
    assert f"The columns of {classes} classes are folded together" in words(text)
    assert max(map(len, text.splitlines())) <= 80
    assert len(text.splitlines()) < 60


@pytest.mark.parametrize("widest", [5, 32])
def test_folding_rare_sets_loses_no_row(noisy, widest):
    results = noisy("policy sets = argmax pl over 2^Θ with r=0.4", list("abcdefghij")).results
    table = answers(results, "sets", widest)
    assert len(results.policies["sets"].table.answers) > 50
    assert len(table.header) < 20
    assert "together" in table.notes[-1]
    assert [sum(int(cell.text) for cell in line if cell.tone) for line in table.lines] == [40] * 10


def test_an_unmet_goal_is_said_plainly(unmet, printed):
    text = words(printed(unmet))
    assert "Goal not met: `tuned` missed its goal" in text
    assert "Tuned thresholds" in text


def test_a_comparison_prints_as_its_table(eight_errors):
    assert "8.0% (8/100)" in repr(eight_errors)
    assert str(eight_errors) == repr(eight_errors)


def test_answer_tables_are_of_policies_in_the_comparison(sweep):
    compared = {line[0].text for line in tables(sweep.results, "comparison")[0].lines}
    assert {table.title for table in tables(sweep.results, "answers")} < compared
