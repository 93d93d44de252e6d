import numpy as np
import pytest

from trackers.ridge import OnlineRidge
from trackers.runtime import Runtime


def test_it_solves_the_weighted_problem_over_all_it_has_seen(device):
    random, runtime = np.random.default_rng(0), Runtime(device)
    tensor = runtime.tensor
    ridge = OnlineRidge(runtime, tensor(0.1 * np.eye(8)), outputs=2, shares=(0.4, 0.6))
    x, y = random.normal(size=(2, 30, 8)), random.normal(size=(2, 30, 2))
    ridge.observe(tensor(x[0]), tensor(y[0]), tensor(np.array([1, 1])))
    ridge.observe(tensor(x[1]), tensor(y[1]), tensor(np.array([0, 0.5])))
    ridge.solve(steps=50)

    weights = np.sqrt(np.array([0.7, 0.3]) / 30)[:, None, None]
    rows = np.concatenate([*(weights * x), np.sqrt(0.1) * np.eye(8)])
    expected = np.linalg.lstsq(rows, np.concatenate([*(weights * y), np.zeros((8, 2))]))[0]
    assert ridge.predict(tensor(np.eye(8))).cpu().numpy() == pytest.approx(expected, abs=1e-5)
