"""The Beta function and its derivatives (Ben Amar, Zaied and Alimi, "Beta wavelets. Synthesis and application to
lossy image compression")."""

from math import comb, prod

import numpy as np
from numpy.typing import ArrayLike

from demur.arrays import Floats
from demur_dsl.errors import InputError


def beta(x: ArrayLike, p: float = 3, q: float = 3, order: int = 0, support: tuple[float, float] = (-1, 1)) -> Floats:
    """((x − x0)/(xc − x0))^p · ((x1 − x)/(x1 − xc))^q on (x0, x1) and 0 outside, or its derivative of some `order`.

    It peaks at 1, at xc = (p·x1 + q·x0)/(p + q). A derivative of an order below p and q is a wavelet.
    """
    start, end = support
    if not (start < end and 0 <= order < min(p, q)):
        raise InputError("a Beta function needs x0 < x1, and an order from 0 that is below both p and q")
    peak = (p * end + q * start) / (p + q)
    rise, fall = peak - start, end - peak
    inside = np.clip(np.asarray(x, np.float64), start, end)
    left, right = (inside - start) / rise, (end - inside) / fall
    terms = (  # Leibniz's rule for the derivative of a product.
        comb(order, k) * _derived(left, p, k) / rise**k * _derived(right, q, order - k) / (-fall) ** (order - k)
        for k in range(order + 1)
    )
    return np.asarray(sum(terms))


def _derived(base: Floats, power: float, times: int) -> Floats:
    return np.asarray(prod(power - k for k in range(times)) * base ** (power - times))


def wavelet_2d(x: ArrayLike, y: ArrayLike, angle: float = 0, p: float = 3, order: int = 1) -> Floats:
    """The product of two wavelets on (−1, 1), turned by an `angle` in radians."""
    cosine, sine = np.cos(angle), np.sin(angle)
    along, athwart = np.multiply(x, cosine) + np.multiply(y, sine), np.multiply(y, cosine) - np.multiply(x, sine)
    return beta(along, p, p, order) * beta(athwart, p, p, order)
