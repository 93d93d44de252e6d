"""The faults that users of other trackers report, tried on each of ours."""

from contextlib import ExitStack, closing

import pytest

import trackers

from .remote import RemoteTracker


def pytest_collection_modifyitems(items):
    """WSJSSC_SAM is tried in this process only, for each of its servers would take seconds to import transformers."""

    def is_sam_server(item):
        parameters = item.callspec.params if hasattr(item, "callspec") else {}
        in_process = parameters.get("tracker") == "python" or "connect" not in item.fixturenames
        return parameters.get("name") == "WSJSSC_SAM" and not in_process

    items[:] = [item for item in items if not is_sam_server(item)]


@pytest.fixture(scope="module", params=["JSSC", "WSJSSC", "TCNN", "WSJSSC_Plus", "WSJSSC_SAM"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def create(name, device):
    """Makes fresh trackers. One that stays alive meanwhile keeps their shared network loaded."""
    _resident = trackers.create(name, device=device)
    yield lambda seed=0: trackers.create(name, device=device, seed=seed)


@pytest.fixture
def connect(name, device, tmp_path, monkeypatch, pytestconfig):
    """Starts the tracker's TraX server, with more environment variables if given."""
    monkeypatch.syspath_prepend(pytestconfig.rootpath)  # the server's process imports remote.py
    entry = {"TRACKER": name, "TRACKER_DEVICE": device}
    with ExitStack() as stack:
        yield lambda **variables: stack.enter_context(closing(RemoteTracker(entry | variables, tmp_path)))


@pytest.fixture(params=["python", "trax"])
def tracker(request, create, connect):
    return create() if request.param == "python" else connect()
