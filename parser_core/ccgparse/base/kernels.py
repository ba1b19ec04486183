"""How functions that allocate nothing are compiled.

Numba then counts no references to their arrays, which would cost more than the search does, and
compiles them sooner. The options for that, and for leaving out wrappers, are
not in Numba's stable interface, so no other module names them.
"""

from numba import njit

_OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}

# Called from Python.
kernel = njit(cache=True, nogil=True, **_OPTIONS)
# Called by kernels, a few times a sentence.
routine = njit(no_cpython_wrapper=True, **_OPTIONS)
# The same, for a sum whose terms may be added in any order, and so in vectors.
unordered = njit(no_cpython_wrapper=True, fastmath={"reassoc"}, **_OPTIONS)
# Called on the hot path, where passing a tuple of arrays costs more than the function's own work.
inlined = njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)
