import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--device", default="cpu", help="where the trackers run: cpu or cuda")


@pytest.fixture(scope="session", autouse=True)
def commands_hear_signals():
    """Under nohup or `&` they would inherit a signal as ignored. A handler is not inherited."""
    for number in signal.Signals:
        if number.name in ("SIGHUP", "SIGINT") and signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session")
def device(request):
    return request.config.getoption("--device")


@pytest.fixture(scope="session")
def shared():
    """The folder of real videos and published results, which is not part of the repository."""
    folder = Path(os.environ.get("VOT_TRACKERS_SHARED", Path(__file__).parents[2] / "shared"))
    if not folder.is_dir():
        pytest.skip("needs the real videos and published results in ../shared")
    return folder
