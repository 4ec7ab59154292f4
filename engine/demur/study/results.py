"""What a study found, as plain frozen data. This is the content of `results.json`."""

from dataclasses import dataclass, field

from demur.study.trial_results import TrialCounts, Verification


@dataclass(frozen=True)
class Estimate:
    """A metric with its 95% interval. Shares are fractions; None where undefined."""

    value: float | None
    low: float | None
    high: float | None
    count: int | None = None
    """For a share of rows: `count` of `total`, summed over all folds and repeats."""
    total: int | None = None


UNDEFINED = Estimate(None, None, None)


@dataclass(frozen=True)
class Difference:
    """A policy less the baseline, on the same rows."""

    value: float | None
    low: float | None
    high: float | None
    p: float
    p_holm: float
    significant: bool


@dataclass(frozen=True)
class AnswerTable:
    """True class by answer. Its lines are the classes, then the unknown classes together if there are any."""

    truths: list[str]
    has_unknown: bool
    answers: list[str]
    outcomes: list[str]
    """The columns after the answers: `rejected`, `deferred` and `invalid`, where they occur."""
    counts: list[list[int]]


@dataclass(frozen=True)
class Goal:
    text: str
    met: int
    """The number of folds on whose held-out training rows the constraints were met."""
    reached: dict[str, list[float | None]]
    """The metrics of the goal on those rows, fold by fold."""


REGIONS = ("positive", "boundary", "negative")


@dataclass(frozen=True)
class Level:
    step: int
    """Its place among the policy's steps, from 1."""
    evidence: str
    counts: list[list[int]]
    """The lines of the answer table × `REGIONS`."""
    right: int
    """The positive rows whose answer is the truth."""


@dataclass(frozen=True)
class Passage:
    """The rows that went from a region of one level to another level, or else to an outcome."""

    step: int
    region: str
    to: int | str
    rows: int


@dataclass(frozen=True)
class Cascade:
    levels: list[Level]
    passages: list[Passage]


@dataclass(frozen=True)
class PolicyResult:
    family: str
    swept: dict[str, str]
    metrics: dict[str, Estimate]
    class_accuracy: dict[str, Estimate]
    versus_baseline: dict[str, Difference]
    table: AnswerTable
    risk_coverage: list[float | None]
    """The risk when 1%, 2%, ... 100% of the rows that can be answered are, least doubtful first."""
    learned: dict[str, list[float | None]]
    """The thresholds and `auto` values that training chose, fold by fold; None for an infinite one."""
    goal: Goal | None
    cascade: Cascade | None
    oracle: bool
    """It looks at the truth. Its figures are no result, so it is neither tested nor ranked."""
    dev: dict[str, Estimate] = field(default_factory=dict)
    """In verification: the error rates on the dev trials, and those from which the test ones differ beyond chance."""
    diverges: list[str] = field(default_factory=list)
    failures: dict[str, TrialCounts] = field(default_factory=dict)
    """The trials of `dev` and of `test` that had no score."""


@dataclass(frozen=True)
class DataSummary:
    name: str
    sha256: str
    rows: int
    known: int
    unknown: int
    left_out: int
    groups: int | None
    mixed: int = 0
    """Tiles that hold several classes; they are not among the `known` or the `unknown`."""


@dataclass(frozen=True)
class PolicyOnScenes:
    metrics: dict[str, Estimate]
    windows: list[int]
    """How many windows each of its steps looked at."""
    curve: list[list[float]]
    """False boxes an image and the detection rate, as the least votes fall."""


@dataclass(frozen=True)
class SceneResults:
    name: str
    images: int
    boxes: int
    target: str
    iou: float
    votes: float
    policies: dict[str, PolicyOnScenes]


@dataclass(frozen=True)
class Results:
    name: str
    text: str
    """The policy file."""
    params: dict[str, str]
    """The params that were set from outside it."""
    classes: list[str]
    unknown: list[str]
    data: dict[str, DataSummary]
    protocol: str
    folds: int
    baseline: str
    compared: list[str]
    policies: dict[str, PolicyResult]
    front: list[str]
    """The policies that no other beats on all of `front_metrics`."""
    front_metrics: list[str]
    summary: str
    notes: list[str]
    versions: dict[str, str]
    verification: Verification | None = None
    scenes: SceneResults | None = None
