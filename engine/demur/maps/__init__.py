"""Decision maps: what was decided on each tile of an image, as a raster of labels and as a picture."""

from demur.maps.decision_map import DecisionMap

__all__ = ["DecisionMap"]
