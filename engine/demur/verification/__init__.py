"""Error rates and thresholds of a verification system, from arrays of scores. It knows nothing of plans or files."""

from demur.verification.rates import Rates
from demur.verification.scores import Scores, eer

__all__ = ["Rates", "Scores", "eer"]
