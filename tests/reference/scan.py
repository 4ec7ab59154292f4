"""A scan as one would first write it: one window at a time, through the path that any patch takes."""

import cv2
import numpy as np

from demur.data.images import image_dataset
from demur.training.models import Models
from demur.training.readings import OnDemand


def windows(image, spec):
    """Each window that is not flat, with its box in the image."""
    height, width = image.shape[:2]
    side, size = spec.smallest or spec.window, spec.window
    while side <= min(height, width, spec.largest or np.inf) + 1e-9:
        shape = round(width * size / side), round(height * size / side)
        level = cv2.resize(image, shape, interpolation=cv2.INTER_AREA if side >= size else cv2.INTER_LINEAR)
        across, down = width / shape[0], height / shape[1]
        for top in range(0, shape[1] - size + 1, spec.step):
            for left in range(0, shape[0] - size + 1, spec.step):
                window = level[top : top + size, left : left + size]
                if window.std() >= spec.contrast * 255:
                    yield window, (left * across, top * down, (left + size) * across, (top + size) * down)
        side *= spec.scale


def scan(fitted, image):
    """The number of windows, and the boxes and scores of those that are the class to find."""
    spec, count, boxes, scores = fitted.plan.scan[0], 0, [], []
    models = Models(fitted.procedure.setting, None, fitted.models)
    for window, box in windows(image, spec):
        decisions = fitted.procedure.run(OnDemand(models, image_dataset(window[None]).everything())).decisions
        count += 1
        if decisions.decision[0] == spec.target:
            boxes.append(box)
            scores.append(decisions.score[0])
    return count, np.reshape(boxes, (-1, 4)), np.array(scores)


def area(box):
    return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)


def shared(one, other):
    return area([*np.maximum(one[:2], other[:2]), *np.minimum(one[2:], other[2:])])


def iou(one, other):
    return shared(one, other) / (area(one) + area(other) - shared(one, other))


def merge(boxes, scores, least):
    """Box, votes and number of windows, from the strongest down."""
    waiting, groups, kept = sorted(range(len(boxes)), key=lambda each: -scores[each]), [], []
    while waiting:
        members = [each for each in waiting if iou(boxes[waiting[0]], boxes[each]) >= least]
        waiting = [each for each in waiting if each not in members]
        groups.append((np.average(boxes[members], 0, scores[members]), scores[members].sum(), len(members)))
    for group in sorted(groups, key=lambda group: -group[1]):
        if all(shared(group[0], box) < min(area(group[0]), area(box)) / 2 for box, _, _ in kept):
            kept.append(group)
    return kept
