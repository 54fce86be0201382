import pytest

from chuviet import Restorer


@pytest.fixture(scope="module", params=[True, False], ids=["fast", "hybrid"])
def fast(request):
    return request.param


@pytest.fixture(scope="module")
def restorer(fast):
    return Restorer(fast=fast)
