"""`report.html`, and the table that a notebook shows. Each section is a template of its own."""

import re
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from demur.report import selection, wording
from demur.report.charts import detection_errors, flows, sweeps, tradeoffs
from demur.report.content import cascades, comparison, provenance, tuning, verification
from demur.report.content.scenes import scene_curves, scene_tables
from demur.report.documents import tables
from demur.study.results import Results
from demur_dsl.highlight import Kind, pieces
from demur_dsl.metrics import METRICS

_CLASS_COLUMNS = 7
_CASCADES = 8
_MAP_SIDE = 15
_LONGEST_LIST = 200
"""More policies than this are listed only in comparison.csv."""


def page(results: Results) -> str:
    names, metrics = selection.featured(results), selection.main_metrics(results)
    further, several = selection.further_metrics(results), len(results.policies) > 1
    tuned, goals, figures = tuning.thresholds(results, names), tuning.goals(results, names), sweeps.sweeps(results)
    curves, is_listed = tradeoffs.risk_coverage(results), len(names) < len(results.policies) <= _LONGEST_LIST
    levelled = cascades.cascades(results, selection.featured(results, _CASCADES, names))
    trial_curves = detection_errors.curves(results)
    sections = {
        "scenes": ("Whole images", results.scenes),
        "comparison": ("Comparison", True),
        "verification": ("Dev and test", results.verification),
        "curves": ("Error curves", trial_curves),
        "tests": ("Paired tests", several),
        "front": ("Trade-off front", several),
        "risk": ("Risk and coverage", curves.charts),
        "cascades": ("Cascades", levelled),
        "sweeps": ("Sweeps", figures),
        "tuning": ("Tuning", tuned.lines or goals),
        "answers": ("True class by answer", True),
        "classes": ("Accuracy by class", True),
        "notes": ("Notes", results.notes),
        "policy": ("Policy file", True),
        "provenance": ("Data and versions", True),
        "method": ("Metrics and method", True),
    }
    return _render(
        "report.html",
        results=results,
        sections={section: title for section, (title, content) in sections.items() if content},
        headline=provenance.headline(results),
        names=names,
        scene_tables=scene_tables(results, names),
        scene_curves=scene_curves(results, names),
        comparison=comparison.comparison(results, names, metrics),
        further=comparison.comparison(results, names, further) if further else None,
        everything=comparison.comparison(results, list(results.policies), metrics) if is_listed else None,
        interval_axes=tradeoffs.interval_axes(results, names),
        colours=tradeoffs.colours(results),
        tests=comparison.paired_tests(results, names),
        front=tradeoffs.front(results),
        front_sentence=comparison.front_sentence(results),
        curves=curves,
        cascades=[(cascades.levels(results, name, each), flows.flow(each)) for name, each in levelled.items()],
        accuracy_by_cost=tradeoffs.accuracy_by_cost(results),
        threshold_maps=cascades.threshold_maps(results, _MAP_SIDE),
        trial_curves=trial_curves,
        trial_sentence=verification.trial_sentence(results),
        dev_and_test=verification.dev_and_test(results, names),
        trial_warnings=verification.warnings(results, names),
        sweeps=figures,
        tuned=tuned,
        goals=goals,
        answers=tables(results, "answers"),
        class_accuracy=comparison.class_accuracy(results, selection.featured(results, _CLASS_COLUMNS, names)),
        datasets=provenance.datasets(results),
        meanings={metric: each.meaning for metric, each in METRICS.items() if metric in (*metrics, *further)},
    )


def fragment(results: Results) -> str:
    """Its style reaches nothing else in the notebook."""
    return _render("fragment.html", results=results, comparison=comparison.comparison(results))


def _render(template: str, **content: object) -> str:
    return _environment().get_template(template).render(content) + "\n"


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("demur.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        optimized=False,  # Folding constants takes longer than the one rendering that it would speed up.
    )
    environment.filters |= {
        "prose": _prose,
        "printable": wording.printable,
        "listing": _listing,
        "joined": wording.joined,
    }
    return environment


def _prose(sentence: str) -> Markup:
    """Sets what stands between backticks as code."""
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(wording.printable(sentence)))))


def _listing(text: str) -> list[tuple[Kind | None, str]]:
    lines = (wording.printable(line.expandtabs(4)) for line in re.split("\r?\n", text.rstrip()))
    return list(pieces("\n".join(lines)))
