"""`wavelet_network`: a network for each training patch, and evidence for the class whose nearest one is nearer."""

from math import isqrt

import numpy as np

from demur.arrays import Floats, Ints, blocks
from demur.data.splits import generator, shuffled_by_class
from demur.evidence.base import Examples
from demur.evidence.closest import Closest
from demur.registry import implements
from demur.setting import State
from demur.wavelets import Basis, Networks, basis, normalised
from demur_dsl.diagnostics import Code, PolicyError
from demur_dsl.operators.wavelets import WaveletNetwork

_FOR_LAMBDA = 500


@implements(WaveletNetwork)
class NetworkLearner(Closest[WaveletNetwork]):
    def references(self, examples: Examples) -> State:
        if (width := examples.features.shape[1]) != self.spec.window**2:
            side = isqrt(width)
            hint = f"write `window={side}`" if side**2 == width else "leave out `using`, and it takes the pixels"
            message = f"a window of {self.spec.window} takes {self.spec.window**2} grey levels, and there are {width}"
            raise PolicyError(self.spec.say(Code.DATA, message, hint))
        chosen = examples.take(self._chosen(examples.truth))
        networks = Networks.learn(self._basis, self._patches(chosen.features), self.spec.psnr)
        present, starts = np.unique(chosen.truth, return_index=True)
        return {"coordinates": networks.coordinates, "nodes": networks.nodes, "present": present, "starts": starts}

    def distances(self, state: State, features: Floats) -> Floats:
        """Squared."""
        networks = Networks(self._basis, state["coordinates"], state["nodes"])
        measure = networks.weight_squares if self.spec.distance == "weights" else networks.function_squares
        nearest = np.empty((len(features), len(state["present"])))
        for rows in blocks(len(features), len(networks.nodes), least=256):
            nearest[rows] = np.minimum.reduceat(measure(self._patches(features[rows])), state["starts"], axis=1)
        return nearest.T

    def typical(self, features: Floats) -> Floats:
        return features[:: len(features) // _FOR_LAMBDA + 1]

    @property
    def _basis(self) -> Basis:
        return basis(self.spec.window, self.spec.p, self.spec.order)

    def _patches(self, features: Floats) -> Floats:
        return normalised(features) if self.spec.normalise == "contrast" else features

    def _chosen(self, truth: Ints) -> Ints:
        """The rows that get a network, class by class."""
        order = shuffled_by_class(truth, generator(self.setting.seed, "networks"))
        ranks = np.arange(len(truth)) - truth[order].searchsorted(truth[order])
        return order[ranks < max((self.spec.patches or np.inf) / len(np.unique(truth)), 1)]
