"""One wavelet network for each patch, and the distances of windows from them all, as matrix products."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from demur.arrays import Floats, Ints
from demur.wavelets.frames import Basis

_CONTRAST, _FAINT = 0.2, 1 / 255
"""The deviation that patches are brought to, at which they span black to white, and one that is only noise."""


def psnr(patches: Floats, approximations: Floats) -> Floats:
    """In decibels, of patches × pixels whose white is 1."""
    with np.errstate(divide="ignore"):
        return np.asarray(-10 * np.log10(((patches - approximations) ** 2).mean(axis=-1)))


def normalised(patches: Floats) -> Floats:
    """With no mean and a common contrast. A flat patch gives zeros, and so is nearest to the flattest one."""
    centred = patches - patches.mean(axis=1, keepdims=True)
    deviations = np.sqrt(np.einsum("ij,ij->i", centred, centred) / patches.shape[1])
    centred *= (_CONTRAST / (deviations + _FAINT))[:, None]
    return np.asarray(centred)


@dataclass(frozen=True, eq=False)
class Networks:
    basis: Basis
    coordinates: Floats
    """Networks × nodes, on the orthonormal basis; 0 past a network's last node."""
    nodes: Ints

    @staticmethod
    def learn(basis: Basis, patches: Floats, goal: float) -> "Networks":
        """Each network takes wavelets until it gives its patch with a PSNR of `goal`, or there are none left."""
        coordinates = patches @ basis.orthonormal.T
        errors = (patches**2).sum(axis=1, keepdims=True) - np.cumsum(coordinates**2, axis=1)
        nodes = 1 + (errors[:, :-1] > patches.shape[1] * 10 ** (-goal / 10)).sum(axis=1)
        return Networks(basis, coordinates * (np.arange(coordinates.shape[1]) < nodes[:, None]), nodes)

    @cached_property
    def weights(self) -> Floats:
        """Networks × nodes: the products of each patch with the dual of its own wavelets."""
        return self.coordinates @ self.basis.to_weights

    @cached_property
    def outputs(self) -> Floats:
        return self.coordinates @ self.basis.orthonormal

    def function_squares(self, windows: Floats) -> Floats:
        """Windows × networks: ΔwᵀGΔw, the squared distance between the two as functions. G is the Gram matrix."""
        squares = windows @ self._by_function[0]
        squares += self._by_function[1]
        squares += np.einsum("ij,ij->i", windows, windows)[:, None]
        return squares

    def weight_squares(self, windows: Floats) -> Floats:
        """Windows × networks: ΔwᵀΔw, with the window projected on each network's own wavelets."""
        growth, slopes, lengths = self._by_weight
        coordinates = windows @ self.basis.orthonormal.T
        own = np.cumsum(coordinates * (coordinates @ growth), axis=1)  # ‖w‖² on the first 1, 2, 3, ... wavelets.
        return np.asarray(own.take(self.nodes - 1, axis=1) + coordinates @ slopes + lengths)

    @cached_property
    def _by_function(self) -> tuple[Floats, Floats]:
        return -2 * self.outputs.T, (self.coordinates**2).sum(axis=1)

    @cached_property
    def _by_weight(self) -> tuple[Floats, Floats, Floats]:
        inverse = self.basis.to_weights
        products, used = inverse @ inverse.T, np.arange(len(inverse))[:, None] < self.nodes
        return (
            np.triu(products) + np.triu(products, 1),
            -2 * used * (inverse @ self.weights.T),
            (self.weights**2).sum(1),
        )
