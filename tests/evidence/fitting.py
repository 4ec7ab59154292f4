from pathlib import Path

import demur
from demur.data.loading import load
from demur.setting import Setting
from demur.training.models import Models


def fitted(evidence, frame):
    """The masses on the training rows themselves, and what the evidence learned."""
    plan = demur.parse(f"evidence e = {evidence}\npolicy p = argmax betP")
    loaded = load(plan, Path(), frame)
    sample = loaded.datasets["all"].everything()
    models = Models(Setting(plan, loaded.classes), sample)
    return models.masses("e", sample, other=None), models.states["evidence e"]
