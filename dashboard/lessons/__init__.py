"""The lessons of the Learn page, a file each."""

from . import (
    block_dct,
    feedback,
    invariance,
    layout,
    parts,
    precision_recall,
    shared_sky,
    structure,
)

_IN_ORDER = layout, structure, parts, shared_sky, block_dct, invariance, feedback, precision_recall
LESSONS = {module.LESSON.name: module.LESSON for module in _IN_ORDER}
