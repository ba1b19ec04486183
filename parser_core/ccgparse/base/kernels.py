"""How functions are compiled and cached.

Most allocate nothing. Numba then counts no references to their arrays, which would cost more than the
search does, and compiles them sooner. The options and classes for all this are not in Numba's stable
interface, so no other module names them.
"""

import logging
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from typing import Any

from llvmlite import binding
from numba import config, njit
from numba.core.caching import FunctionCache
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

from ccgparse.base import compiling
from ccgparse.base.source_digest import source_digest

logger = logging.getLogger(__name__)


class _Cache(FunctionCache):  # type: ignore[misc]
    """A stale or damaged entry is compiled again, and one that cannot be written is done without."""

    def __init__(self, function: Callable, allocates: bool) -> None:
        super().__init__(function)
        self._allocates = allocates
        # Numba's own stamp is of the kernel's file alone, and misses an edit to a function that it calls.
        self._cache_file._source_stamp = source_digest(function.__module__, function.__code__.co_filename)

    def load_overload(self, signature: Any, context: Any) -> Any:
        load = partial(self._load, signature, context)
        if (loaded := load()) is None and (compilation := compiling.current.get()):
            return compilation.on_miss(_own_folder(), load)
        return loaded

    def _load(self, signature: Any, context: Any) -> Any:
        if self._allocates:  # starts Numba's runtime, but also imports its whole library of functions
            context.refresh()
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling damaged bytes can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, result: Any) -> None:
        try:
            super().save_overload(signature, result)
        except Exception as error:  # on a full disk, a damaged index could not be replaced either
            _warn_of(getattr(error, "strerror", None) or type(error).__name__)
            if compilation := compiling.current.get():
                compilation.has_lost_code = True


def _own_folder() -> str:
    """In the cache. It stands for all the kernels' folders."""
    return FunctionCache(_own_folder).cache_path


@cache
def _warn_of(cause: str) -> None:
    logger.warning(
        "cannot keep the compiled parser (%s): free space for %s, or set NUMBA_CACHE_DIR",
        cause,
        os.path.dirname(_own_folder()),
    )


def _cached(**options: Any) -> Any:
    def decorate(function: Callable) -> Any:
        compiled: Any = njit(nogil=True, **options)(function)
        if not config.DISABLE_JIT:
            compiled._cache = _Cache(function, options.get("_nrt", True))
        return compiled

    return decorate


class _LinkedOnly(JITCodeLibrary):  # type: ignore[misc]
    """Code that runs only as part of a kernel, and is optimised once, with it.

    Numba would optimise each function and turn it into machine code, and again within each of its callers.
    """

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout

    def _optimize_final_module(self) -> None:
        self._finalized = True
        linked = self._get_module_for_linking()
        # Numba still wants to store the function's environment in a variable of the module.
        variables = (str(variable) for variable in linked.global_variables if "NumbaEnv" in variable.name)
        self._final_module = binding.parse_assembly("\n".join(variables))


class _PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkedOnly(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
_PART = {"no_cpython_wrapper": True, "pipeline_class": _PartCompiler, **_OPTIONS}

# Called from Python.
kernel = _cached(**_OPTIONS)
# Called by kernels, a few times a sentence.
routine = njit(**_PART)
# The same, for a finite sum whose terms may be added in any order, and so in vectors.
unordered = njit(fastmath={"reassoc", "contract", "nnan", "nsz"}, **_PART)
# Called on the hot path, where passing a tuple of arrays costs more than the function's own work.
inlined = njit(forceinline=True, **_PART)
# Returns part of an array, which Numba otherwise allows only where it counts references.
viewing = njit(inline="always", **_PART)

# For the network, whose values are always finite. Sums keep their order, so a result never depends on its
# position.
FINITE_MATH = {"nnan", "ninf", "nsz", "contract"}
math_kernel = _cached(fastmath=FINITE_MATH, **_OPTIONS)
inlined_math = njit(forceinline=True, fastmath=FINITE_MATH, **_PART)


def allocating(fastmath: set[str] | bool = False) -> Any:
    """A kernel that makes arrays, as training's do."""
    return _cached(error_model="numpy", fastmath=fastmath)
