"""Which examples each head is trained on. An example's x is its frame's number, and its y is 1 if it is a positive."""

import numpy as np
import pytest

from trackers.tcnn.heads import BATCH, BATCH_POSITIVES, Heads
from trackers.tcnn.settings import TCNNSettings
from trackers.tcnn.training import Trainer


class Lessons:
    def __init__(self, runtime, random, features, **settings):
        settings = TCNNSettings(active_nodes=3, node_interval=2, positives=5, negatives=7, **settings)
        self.heads = Heads(runtime, features.size, settings)
        self.heads.train = self._note
        self.trainer = Trainer(runtime, random, features, self.heads, settings)

    def start(self, frame, views=()):
        self.trainer.train_root(*self._examples(frame), list(views))
        return self._frames

    def child(self, frames, parent, slot):
        """The frames of its positives, and those of its negatives."""
        for frame in frames:
            self.trainer.collect(*self._examples(frame))
        self.trainer.train_child(parent, slot)
        return self._frames

    def _examples(self, frame):
        return np.float32([frame, 0, 1, 1]), np.float32([[0, 1, 1, 1]] * 5), np.float32([[0, 0, 1, 1]] * 7)

    def _note(self, head, examples, batches, rate):
        positives, negatives = examples[batches[:, :BATCH_POSITIVES]], examples[batches[:, BATCH_POSITIVES:-BATCH]]
        assert (positives[..., 1] == 1).all()
        assert (negatives[..., 1] == 0).all()
        self._frames = tuple(set(rows[..., 0].flatten().tolist()) for rows in (positives, negatives))
        head[0] += 1  # so it counts the trainings along its branch


@pytest.fixture
def lessons(runtime, random, coordinates):
    return lambda **settings: Lessons(runtime, random, coordinates, **settings)


def test_a_child_learns_its_own_frames_and_its_parents_positives(lessons):
    course = lessons(first_frame_share=0)
    assert course.start(0) == ({0}, {0})
    untrained = float(course.heads.parameters[0, 0]) - 1
    assert course.child([1, 2], parent=0, slot=1) == ({0, 1, 2}, {1, 2})
    assert course.child([3, 4], parent=1, slot=2) == ({1, 2, 3, 4}, {3, 4})
    assert course.child([5, 6], parent=1, slot=0) == ({1, 2, 5, 6}, {5, 6})
    assert course.child([7, 8], parent=0, slot=0) == ({5, 6, 7, 8}, {7, 8})
    assert (course.heads.parameters[:, 0] - untrained).tolist() == pytest.approx([4, 2, 3])


def test_the_first_frame_stays_among_the_positives_after_the_root_has_gone(lessons):
    course = lessons()
    course.start(0)
    course.child([1, 2], parent=0, slot=0)
    assert course.child([3, 4], parent=0, slot=1) == ({0, 1, 2, 3, 4}, {3, 4})


def test_a_frame_without_examples_leaves_the_newest_ones_in_place(lessons):
    course = lessons(first_frame_share=0)
    course.start(0)
    course.child([1, 2], parent=0, slot=1)
    assert course.child([4], parent=0, slot=2) == ({0, 2, 4}, {2, 4})


def test_a_new_target_keeps_no_example_of_the_old(lessons):
    course = lessons()
    course.start(0)
    course.child([1, 2], parent=0, slot=1)
    course.start(50)
    assert course.child([51], parent=1, slot=2) == ({50, 51}, {50, 51})


def test_other_views_give_positives_only(lessons):
    views = [np.full((4, 4), mark, np.uint8) for mark in (10, 20)]
    assert lessons().start(0, views) == ({0, 10, 20}, {0})
