"""Texture features of one tile, from the whole matrix and the whole transform."""

import numpy as np
from skimage.feature import graycomatrix, graycoprops


def glcm(tile, distance=2, levels=256):
    """The tile holds levels, from 0."""
    matrix = graycomatrix(tile, [distance], np.arange(4) * np.pi / 4, levels, symmetric=True, normed=True)
    four = [graycoprops(matrix, name).mean() for name in ("homogeneity", "contrast", "entropy", "correlation")]
    return [*four, np.trace(matrix).mean(), graycoprops(matrix, "ASM").mean()]


def spectrum(tile, bands):
    """The mean power in each ring, for a tile of 8 bits."""
    power = abs(np.fft.fft2(tile / 255)) ** 2 / tile.size
    radii = np.hypot(*np.meshgrid(*map(np.fft.fftfreq, tile.shape), indexing="ij"))
    edges = np.linspace(0, 0.5, bands + 1) + 1e-12
    return [power[(radii > edges[band]) & (radii <= edges[band + 1])].mean() for band in range(bands)]


def histograms(levels, tops, lefts, size, bins):
    squares = (levels[top : top + size, left : left + size] for top, left in zip(tops, lefts, strict=True))
    return np.array([np.bincount(square.ravel(), minlength=bins) for square in squares])
