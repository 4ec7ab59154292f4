import re
from html.parser import HTMLParser

import pytest

from demur.report.charts.axes import linear
from demur.report.charts.sweeps import sweeps
from demur.report.page import page


class Parsed(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.attributes, self.texts = set(), [], []
        self.feed(text)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.texts.append(data)

    def values(self, *names):
        return [value for name, value in self.attributes if name in names]


def test_labels_stay_text(awkward):
    parsed = Parsed(page(awkward.results))
    assert "script" not in parsed.tags
    assert {"<script>", "50% & _x_", "-1", "# </pre><script>"} <= set(parsed.texts)


def test_the_page_needs_no_other_file(sweep):
    text = page(sweep.results)
    parsed = Parsed(text)
    assert parsed.values("href", "src") == [f"#{section}" for section in parsed.values("id")]
    assert not re.search(r"url\(|@import|https?:", text)


def test_the_page_tells_what_was_run(sweep):
    text = page(sweep.results)
    assert {"comparison", "tests", "front", "risk", "sweeps", "answers", "classes"} <= set(Parsed(text).values("id"))
    assert "<code>plain</code>" in text.partition("</header>")[0]
    assert sweep.results.data["all"].sha256 in text
    assert "policy plain = argmax betP" in re.sub("</?span[^>]*>", "", text)
    assert '<span class="operator">argmax</span>' in text
    assert all(f">{name}" in text for name in sweep.policies)


def test_marks_lie_inside_their_charts(sweep):
    places = [float(value.removesuffix("%")) for value in Parsed(page(sweep.results)).values("cx", "cy", "x1", "y1")]
    assert 0 <= min(places) < max(places) <= 100


def test_an_unmet_goal_heads_the_page(unmet):
    assert "Goal not met" in page(unmet.results).partition("</header>")[0]


def test_a_policy_that_never_answers_has_no_risk(noisy):
    text = page(noisy("policy never = reject by betP below 1 then argmax betP").results)
    assert "<td>–</td>" in text
    assert not re.search(r"\b(nan|None)\b", text)


def test_a_second_swept_option_gives_a_curve_for_each_value(noisy):
    policy = "policy two = reject by betP below each [0.9, 0.5, 0.7] then argmax pl over 2^Θ with r=each [0.3, 0.6]"
    [figure] = sweeps(noisy(policy).results)
    assert list(figure.legend) == ["r=0.3", "r=0.6"]
    assert [point.x for point in figure.charts[0].series[0].points] == [0.5, 0.7, 0.9]


def test_swept_names_are_categories(noisy):
    [figure] = sweeps(noisy("policy kinds = reject by each [betP, margin] below 0.5 then argmax betP").results)
    assert [label for _, label in figure.charts[0].x.ticks] == ["betP", "margin"]
    assert not figure.charts[0].series[0].line


@pytest.mark.parametrize("values", [[0, 1], [0, 0], [1, 1], [None], [0.9991, 0.9993], [-3, 12_000], [1e-9, 3e-9]])
def test_an_axis_has_distinct_ticks_within_it(values):
    axis = linear("x", values)
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 7
    assert all(0 <= axis.at(value) <= 100 for value, _ in axis.ticks)
