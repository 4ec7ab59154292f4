import warnings

import numpy as np
import pytest

import demur
from demur.report.terminal import show

AWKWARD = [
    "<script>", "=1+1", "a|b", "50% & _x_", r"\input{x}", "-1", "Θ∪é", "玫瑰", "[red]x[/red]",
    "\x1b[31mred", "rejected",
]  # fmt: skip


def study(policies, classes, truth, probabilities):
    """Probabilities need no training, so these studies are instant."""
    columns = {f"p_{name}": column for name, column in zip(classes, np.transpose(probabilities), strict=True)}
    text = f'data table "rows.csv" with label=label\nevidence probabilities "p_*"\n{policies}\nstudy folds 2\n'
    with warnings.catch_warnings(action="ignore", category=demur.DemurWarning):
        return demur.run(text, {"label": [classes[each] for each in truth], **columns})


@pytest.fixture(scope="session")
def noisy():
    def make(policies, classes=("a", "b", "c"), rows_a_class=40):
        truth = np.arange(len(classes) * rows_a_class) % len(classes)
        weights = np.exp(np.random.default_rng(0).normal(size=(len(truth), len(classes))))
        weights[np.arange(len(truth)), truth] *= 2 * len(classes)
        return study(policies, classes, truth, weights / weights.sum(axis=1, keepdims=True))

    return make


@pytest.fixture(scope="session")
def eight_errors():
    """`plain` is wrong on 8 of 100 rows, which are the rows that `sure` rejects."""
    truth = np.arange(100) % 2
    right = np.where(np.arange(100) < 8, 0.4, 0.9)
    first = np.where(truth == 0, right, 1 - right)
    policies = "policy plain = argmax betP\npolicy sure = reject by betP below 0.7 then argmax betP"
    return study(policies, ["cat", "dog"], truth, np.column_stack([first, 1 - first]))


@pytest.fixture(scope="session")
def awkward(noisy):
    return noisy("# </pre><script>\npolicy plain = reject by betP below 0.4 then argmax betP", AWKWARD, 10)


@pytest.fixture(scope="session")
def sweep(noisy):
    return noisy(
        "policy plain = argmax betP\npolicy sure = reject by betP below each 0.01..1 step 0.01 then argmax betP"
    )


@pytest.fixture(scope="session")
def unmet(noisy):
    goal = "tune tuned to maximise u65 subject to error <= 0.1%, rejected <= 1%"
    return noisy(f"policy tuned = reject by betP below auto then argmax betP\n{goal}")


@pytest.fixture
def printed(capsys, monkeypatch):
    def run(comparison, columns=80):
        monkeypatch.setenv("COLUMNS", str(columns))
        monkeypatch.delenv("FORCE_COLOR", raising=False)
        show(comparison.results)
        return capsys.readouterr().out

    return run
