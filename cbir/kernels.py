"""The one way that loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

ANY_ORDER = {"reassoc", "contract", "nsz"}
"""For ``fastmath``: sums may be reordered, and so use SIMD; divisions and roots stay exact."""


def kernel(**options: Any) -> Callable[[Function], Function]:
    """Compile on first call, release the GIL, and keep the machine code on disk.

    Never pass ``parallel=True``: it can abort the process under Streamlit's threads. A cached
    kernel does not notice a change to a kernel in another file, so kernels call within one file.
    """
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_lazily(function: Function) -> Function:
        try:
            return cast(Function, numba.njit(cache=True, **options)(function))
        except RuntimeError:  # numba found no writable folder
            return cast(Function, numba.njit(**options)(function))

    return compile_lazily
