"""One kind of features, worked out on images."""

from typing import Any

import numpy as np

from demur.arrays import Floats
from demur.data.images import image_dataset
from demur.notes import collecting, tell
from demur.setting import Setting
from demur.training.models import Models
from demur_dsl.compiler import compile_source
from demur_dsl.errors import InputError
from demur_dsl.operators.data import Columns
from demur_dsl.operators.projections import Lda
from demur_dsl.source import Source


def extract(features: str, images: Any, train: Any = None) -> Floats:
    """Rows × features, for an array of rows × height × width [× 3], a folder, or a list of arrays or paths.

    >>> extract("pixels with size=2", np.zeros((3, 8, 8), np.uint8)).shape
    (3, 4)

    Features that learn, such as a vocabulary, do so on the `train` images, or else on these.
    An image that gives no features is an error that names it.
    """
    if not isinstance(features, str):
        raise InputError(f'the features come first, as text such as "hog", not {type(features).__name__}')
    plan = compile_source(Source.of(f"features {features.strip()}", "<features>"), sentence=False).plan
    if len(plan.features) > 1 or isinstance((chain := plan.features[0]).extractor, Columns):
        raise InputError('`extract` takes one kind of features of images, such as "hog with cell=8"')
    if any(isinstance(step, Lda) for step in chain.then):
        raise InputError("`lda` needs labels, and these images have none; write it in a policy file")
    sample = image_dataset(images).everything()
    training = sample if train is None else image_dataset(train).everything()
    with collecting() as notes:
        view = Models(Setting(plan.model_copy(update={"evidence": ()}), ()), training).view([chain.name], sample)
    if view.faults:
        codes = view.faults.codes[np.flatnonzero(view.faults.codes)]
        others = f" ({len(codes):,} images give no features)" if len(codes) > 1 else ""
        raise InputError(view.faults.reasons[codes[0] - 1] + others)
    for note in dict.fromkeys(notes):
        tell(note)
    return view.values
