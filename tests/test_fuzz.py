from itertools import islice

import fuzz
import pytest


@pytest.mark.parametrize("target", fuzz.TARGETS)
def test_only_our_own_errors_come_out(target):
    count = 60 if target == "networks" else 400
    assert set(islice(fuzz.attempts(target, seed=1), count)) == {True, False}
