"""The C library through ctypes. NARDY_C_LIBRARY names the built library."""

import ctypes
import os
from contextlib import contextmanager
from ctypes import Structure, byref, c_double, c_int32, c_uint8, c_uint64, c_void_p

import pytest


def structure(**fields):
    return type("Structure", (Structure,), {"_fields_": list(fields.items())})


CSituation = structure(board=c_uint8 * 50, numbers=c_int32 * 12)
CCube = structure(chances=c_double * 5, equities=c_double * 3, may_double=c_int32)
CPlay = structure(step_count=c_int32, steps=c_uint8 * 8, result=c_uint8 * 50)
CRanked = structure(play=CPlay, chances=c_double * 5, equity=c_double, plies=c_int32)
COptions = structure(trials=c_uint64, seed=c_uint64, numbers=c_int32 * 6)
CResult = structure(trials=c_uint64, chances=c_double * 5, equity=c_double, standard_error=c_double)
CPlayRollout = structure(result=CResult, difference=c_double, difference_error=c_double)
CCubeRollout = structure(no_double=CResult, double_take=CResult, difference_error=c_double)


@contextmanager
def library_and_engine():
    if "NARDY_C_LIBRARY" not in os.environ:
        pytest.skip("NARDY_C_LIBRARY does not name the C library")
    library, handle = ctypes.CDLL(os.environ["NARDY_C_LIBRARY"]), c_void_p()
    library.nardy_error_reason.restype = ctypes.c_char_p
    assert library.nardy_engine_create(2, byref(handle), None) == 0
    yield library, handle
    library.nardy_engine_destroy(handle)
