"""The truth of a tile that holds several labels: a region of the Venn diagram."""

from collections.abc import Mapping

from demur.data.dataset import LEFT_OUT, MIXED, Region


def code_mixtures(
    mixed: Mapping[str, tuple[str, ...]], places: Mapping[str, int]
) -> tuple[dict[str, int], tuple[Region, ...]]:
    """The truth for each mixed label, and the regions that those from `MIXED` down stand for.

    Labels of one class make no mixture, and a tile that holds a label with no role is left out.
    """
    found = {
        text: tuple(sorted({places.get(label, LEFT_OUT) for label in labels}, key=lambda place: (place < 0, place)))
        for text, labels in mixed.items()
    }
    regions = tuple(sorted({each for each in found.values() if len(each) > 1 and LEFT_OUT not in each}))
    codes = {region: MIXED - place for place, region in enumerate(regions)}
    return {text: codes.get(each, min(each)) for text, each in found.items()}, regions
