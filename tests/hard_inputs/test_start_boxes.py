import pytest

from trackers import Box

from .scenes import SIZE, assert_on_target, path, run, scene


# In each case the target moves so far that a box which stayed put would fail.
@pytest.mark.parametrize(
    ("start", "step", "size"),
    [
        pytest.param(Box(0, 0, 32, 32), (2, 2), SIZE, id="in the top left corner"),
        pytest.param(Box(168, 118, 32, 32), (-2, -2), SIZE, id="in the bottom right corner"),
        pytest.param(Box(-12, 50, 36, 36), (2, 1), SIZE, id="partly outside"),
        pytest.param(Box(80, 60, 2, 2), (1, 1), SIZE, id="2 x 2"),
        pytest.param(Box(10, 50, 500, 10), (1, 1), (540, 120), id="500 x 10"),
        pytest.param(Box(0, 0, *SIZE), (0, 7), SIZE, id="the whole frame"),
    ],
)
def test_an_awkward_start_box_tracks(start, step, size, tracker):
    truth = path(start, 6, *step)
    estimates = run(tracker, [scene(box, size) for box in (start, *truth)], start)
    assert_on_target(estimates[-1].box, truth[-1])
