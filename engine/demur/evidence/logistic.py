"""`logistic`: multinomial logistic regression."""

import numpy as np

from demur.arrays import Floats
from demur.belief.masses import Masses
from demur.evidence.base import Examples, Learner, softmax
from demur.registry import implements
from demur.setting import State
from demur_dsl.operators.evidence import Logistic


@implements(Logistic)
class LogisticLearner(Learner[Logistic]):
    def fit(self, examples: Examples) -> State:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(C=self.spec.C, max_iter=2000).fit(examples.features, examples.truth)
        slopes, offsets = model.coef_, model.intercept_
        if len(model.classes_) == 2:
            slopes, offsets = np.vstack([0 * slopes, slopes]), np.r_[0, offsets]
        return {"slopes": slopes, "offsets": offsets, "present": model.classes_}

    def weigh(self, state: State, features: Floats) -> Masses:
        return self.bayesian(softmax(state["slopes"] @ features.T + state["offsets"][:, None]), state["present"])
