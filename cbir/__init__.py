"""Content-based image retrieval: compare, inspect and evaluate methods on your own pictures."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cbir.errors import CbirError as CbirError
    from cbir.evaluation.comparison import evaluate as evaluate
    from cbir.images import load_image as load_image
    from cbir.indexing.index import Index as Index
    from cbir.methods.base import Method as Method
    from cbir.methods.contract import check_method as check_method
    from cbir.methods.parameters import param as param
    from cbir.methods.registry import SEVEN as SEVEN
    from cbir.methods.registry import method as method
    from cbir.methods.registry import method_names as method_names
    from cbir.plugins import load_plugin as load_plugin

# Imported on first use, so that `cbir --help` does not wait for numpy and numba.
_HOMES = {
    "CbirError": "cbir.errors",
    "Index": "cbir.indexing.index",
    "Method": "cbir.methods.base",
    "SEVEN": "cbir.methods.registry",
    "check_method": "cbir.methods.contract",
    "evaluate": "cbir.evaluation.comparison",
    "load_plugin": "cbir.plugins",
    "load_image": "cbir.images",
    "method": "cbir.methods.registry",
    "method_names": "cbir.methods.registry",
    "param": "cbir.methods.parameters",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'cbir' has no attribute {name!r}")
    return getattr(importlib.import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
