"""How the learner's inner functions are compiled.

They allocate nothing, so they go without Numba's reference counting, which would otherwise take
most of both their compilation and their running time.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    return register_jitable(**OPTIONS)(function)


def inlined(function: Function) -> Function:
    return register_jitable(forceinline=True, **OPTIONS)(function)
