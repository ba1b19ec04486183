"""How the search's functions are compiled.

Neither decorator lets a function allocate. In return Numba counts no references to its arrays, which
would otherwise cost more than the search does.
"""

from numba import njit

kernel = njit(cache=True, nogil=True, error_model="numpy", _nrt=False)
# For small functions on the hot path: passing a tuple of arrays costs more than their own work.
inlined = njit(error_model="numpy", _nrt=False, forceinline=True, no_cpython_wrapper=True)
