"""Features of symmetric co-occurrence matrices. The pairs of pixels are visited, never the cells of the matrix."""

from typing import Any

import numpy as np

from demur.arrays import Floats, Ints
from demur.data.images import Pixels
from demur.jit import kernel

_TABLED = 4096
_COUNT_LOG_COUNT = np.arange(_TABLED) * np.log(np.maximum(np.arange(_TABLED), 1))


def haralick(greys: Pixels, level_of: Ints, levels: int, offsets: Ints) -> Floats:
    """Rows × six features, each the mean over the `offsets`, which are lines down and columns across."""
    features = np.zeros((len(greys), 6))
    closeness = 1 / (1 + np.arange(levels) ** 2.0)
    _features(np.ascontiguousarray(greys), level_of, offsets, closeness, _COUNT_LOG_COUNT, features)
    return features / len(offsets)


@kernel
def _features(greys: Any, level_of: Any, offsets: Any, closeness: Any, tabled: Any, features: Any) -> None:
    _, height, width = greys.shape
    shift = np.uint32(np.ceil(np.log2(len(closeness))))
    counts = np.zeros(len(closeness) << shift, np.uint32)
    levels, cells = np.empty(height * width, np.uint16), np.empty(height * width, np.uint32)
    firsts, seconds = np.empty_like(levels), np.empty_like(levels)
    for row in range(len(greys)):
        pixels = greys[row].reshape(-1)
        for place in range(len(pixels)):
            levels[place] = level_of[pixels[place]]
        for down, across in offsets:
            pairs = _line_up(levels, height, width, down, across, firsts, seconds)
            contrast, correlation = _moments(firsts[:pairs], seconds[:pairs], shift, cells)
            homogeneity, entropy, directivity, uniformity = _sums(cells[:pairs], counts, shift, closeness, tabled)
            for place, value in enumerate((homogeneity, contrast, entropy, correlation, directivity, uniformity)):
                features[row, place] += value


@kernel
def _line_up(levels: Any, height: int, width: int, down: int, across: int, firsts: Any, seconds: Any) -> int:
    """Copies the two pixels of every pair to the same place of two arrays, over which later loops vectorise."""
    length, gap = np.uint64(width - abs(across)), np.uint64(down * width + across)
    for line in range(height - down):
        # Unsigned, an index needs no check for counting from the end.
        source, target = np.uint64(line * width + max(-across, 0)), np.uint64(line) * length
        for column in range(length):
            firsts[target + column] = levels[source + column]
            seconds[target + column] = levels[source + gap + column]
    return (height - down) * (width - abs(across))


@kernel
def _moments(firsts: Any, seconds: Any, shift: Any, cells: Any) -> tuple[float, float]:
    """Contrast and correlation. Writes each pair's cell: the gap between its levels, and the lower one."""
    origin, total, squares, gaps = np.int32(firsts[0]), np.int64(0), np.int64(0), np.int64(0)
    for pair in range(len(firsts)):
        first, second = np.int32(firsts[pair]), np.int32(seconds[pair])
        gap, both = np.int32(abs(np.int32(first - second))), np.int32(first + second - 2 * origin)
        cells[pair] = np.uint32(gap << shift) | np.uint32(min(first, second))
        total += both
        squares += np.int32(both * both)
        gaps += np.int32(gap * gap)
    # With s and d the variances of a pair's sum and difference, its correlation is (s − d) / (s + d).
    spread, contrast = squares / len(firsts) - (total / len(firsts)) ** 2, gaps / len(firsts)
    return float(contrast), float((spread - contrast) / (spread + contrast)) if gaps else 1.0


@kernel
def _sums(cells: Any, counts: Any, shift: Any, closeness: Any, tabled: Any) -> tuple[float, float, float, float]:
    """Homogeneity, entropy, directivity and uniformity. Leaves the `counts` at 0, as it found them."""
    filled = np.uint64(0)
    for cell in cells:  # Each cell is kept once, at the front.
        count = counts[cell]
        counts[cell], cells[filled] = count + 1, cell
        filled += np.uint64(count == 0)
    equal = squares = np.int64(0)
    for count in counts[: len(closeness)]:  # A pair of equal levels falls twice in one cell of the matrix.
        equal += np.int64(count)
        squares += np.int64(count) * np.int64(count)
    close = logs = 0.0
    for cell in cells[:filled]:
        count, counts[cell] = counts[cell], 0
        close += count * closeness[cell >> shift]
        logs += tabled[count] if count < len(tabled) else count * np.log(np.float64(count))
        squares += np.int64(count) * np.int64(count)
    pairs = len(cells)
    entropy = np.log(pairs) - logs / pairs + np.log(2) * (1 - equal / pairs)
    return close / pairs, max(entropy, 0.0), float(equal / pairs), float(squares / (2 * pairs**2))
