"""Beta wavelets and the networks made of them. Pure arrays: nothing here knows of plans or files."""

from demur.wavelets.beta import beta, wavelet_2d
from demur.wavelets.frames import Basis, basis, dual_frame, frame_bounds
from demur.wavelets.library import library
from demur.wavelets.networks import Networks, normalised, psnr

__all__ = [
    "Basis",
    "Networks",
    "basis",
    "beta",
    "dual_frame",
    "frame_bounds",
    "library",
    "normalised",
    "psnr",
    "wavelet_2d",
]
