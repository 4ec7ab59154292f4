"""The implementations of the steps. Importing this package registers them."""

from demur.policy.steps import choose, conformal, costs, reject, settle, threshold, trisect

__all__ = ["choose", "conformal", "costs", "reject", "settle", "threshold", "trisect"]
