"""TCNN: a tree of small classifiers votes on random boxes round the last position."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from trackers.base import BaseTracker
from trackers.explanations import TreeExplanation, TreeNode
from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Estimate, Frame
from trackers.runtime import Array, to_numpy
from trackers.tcnn import sampling
from trackers.tcnn.convolutional_map import ConvolutionalMap
from trackers.tcnn.crops import Crops
from trackers.tcnn.dino_map import DINOMap
from trackers.tcnn.examples import FrameExamples, RegionExamples
from trackers.tcnn.features import Features
from trackers.tcnn.heads import Heads
from trackers.tcnn.regression import BoxRegression
from trackers.tcnn.sampling import as_box, as_row, placed
from trackers.tcnn.settings import TCNNSettings, TreeSettings
from trackers.tcnn.training import Trainer
from trackers.tcnn.tree import Tree, node_weights
from trackers.tcnn.views import altered_views

BEST = 5  # the state is the mean of this many candidates
CLOSE_CANDIDATES, CLOSE_SHIFT = 64, 0.08  # of the second look
REFIT_INTERVAL = 5  # frames


@dataclass(frozen=True)
class Vote:
    region: Box
    state: Box
    corrected: Box  # by box regression
    root_score: float  # the first head's mean score for the best candidates
    scores: Array  # each slot's mean score for the best candidates
    weights: Array  # each slot's share in the vote


class TCNN(BaseTracker[TreeSettings]):
    def _build(self) -> None:
        runtime, settings = self.runtime, self.settings
        crops = isinstance(settings, TCNNSettings) and settings.features == "crops"
        shared_map = DINOMap if settings.backbone == "dinov2" else ConvolutionalMap
        self.features: Features = (Crops if crops else shared_map)(runtime, settings)
        self.examples = (FrameExamples if crops else RegionExamples)(self.random, settings)
        self.heads = Heads(runtime, self.features.size, settings)
        self.trainer = Trainer(runtime, self.random, self.features, self.heads, settings)
        self.regression = BoxRegression(runtime, self.random, self.features, settings)
        self._run_vote = self.features.stage(self._packed_vote)

    def _start(self, frame: Frame) -> None:
        settings = self.settings
        region = self.box.padded(settings.padding)
        self.features.start(frame, region)
        target = as_row(self.box.within(region))
        views = altered_views(crop(frame, region, settings.input_size), region) if settings.altered_views else []
        self.trainer.train_root(target, *self.examples.first(self.box, self.bounds), views)
        self.features.look(frame, region)
        self.regression.start(target)
        self.tree = Tree(settings.active_nodes, settings.topology == "chain", self.box)
        self._frame = 0
        self._reported = self.box
        self._voters, self._weights = self.tree.active, np.ones(1)

    def _track(self, frame: Frame) -> Estimate:
        self._frame += 1
        vote = self._vote(frame)
        self._voters, self._weights = self.tree.active, vote.weights
        # A node that was born while the target was hidden scores the occluder highly, but its reliability is low.
        reliabilities = self.tree.reliabilities()
        score = min(float(vote.weights @ (vote.scores * reliabilities) / (reliabilities.max() + 1e-12)), 1.0)
        lost = score < self.settings.lost_below
        if vote.weights @ vote.scores >= self.settings.unseen_below:
            self._move(vote, lost)
            self._collect(vote, lost)
        self._grow(vote)
        # The tree soon learns what it has drifted to. The first head has seen only the true target.
        share = self.settings.root_share
        return Estimate(self._reported, score ** (1 - share) * vote.root_score**share, lost)

    def _vote(self, frame: Frame) -> Vote:
        settings = self.settings
        region = self.box.padded(settings.padding)
        wide = sampling.candidates(
            self.random, settings.candidates, self.box, region, settings.shift_sigma, settings.scale_sigma
        )
        close = sampling.gaussian(self.random, CLOSE_CANDIDATES, CLOSE_SHIFT, settings.scale_sigma)
        self.features.look(frame, region)
        target = as_row(self.box.within(region))
        packed = to_numpy(self._run_vote(target, np.concatenate([wide, close]), self.tree.reliabilities()))
        state, corrected = region.part(as_box(packed[:4])), region.part(as_box(packed[4:8]))
        return Vote(region, state, corrected, float(packed[8]), *packed[9:].reshape(2, -1))

    def _packed_vote(self, target: Tensor, offsets: Tensor, reliabilities: Tensor) -> Tensor:
        """The slides' state estimation. The fields of a `Vote` come in one row, to be read back at once."""
        wide, close = offsets.split([self.settings.candidates, CLOSE_CANDIDATES])
        boxes = placed(wide, target)
        scores = self.heads.scores(descriptors := self.features.descriptors(boxes))
        weights = node_weights(scores, reliabilities, equal=self.settings.weighting == "equal")
        totals = weights @ scores * (wide[:, :2].square().sum(1) * -self.settings.distance_penalty).exp()
        if self.settings.second_look:
            winner = boxes[totals.argmax(0, keepdim=True)][0]
            boxes = placed(close, torch.cat([winner[:2], target[2:]]))
            scores = self.heads.scores(descriptors := self.features.descriptors(boxes))
            totals = weights @ scores
        best = totals.topk(BEST).indices
        boxes, root_score = boxes[best], self.heads.root_scores(descriptors[best]).mean(0, keepdim=True)
        corrected = self.regression.corrected(boxes)
        return torch.cat([boxes.mean(0), corrected.mean(0), root_score, scores[:, best].mean(1), weights])

    def _move(self, vote: Vote, lost: bool) -> None:
        if lost:  # so weak a vote says nothing about size
            self.box = self.confined(self.box.moved_to(vote.state.centre))
            self._reported = self._reported.moved_to(self.box.centre)
        else:
            w, h = (
                self._next_side(*sides) for sides in zip(self.box[2:], vote.state[2:], vote.corrected[2:], strict=True)
            )
            nudged = vote.state.moved_towards(vote.corrected.centre, self.settings.position_feedback)
            self.box = self.confined(nudged.resized(w, h))
            self._reported = self.confined(vote.corrected)

    def _next_side(self, old: float, voted: float, corrected: float) -> float:
        change = voted - old + self.settings.regression_feedback * (corrected - voted)
        limit = self.settings.size_step
        return min(max(old + change, old / (1 + limit)), old * (1 + limit))

    def _collect(self, vote: Vote, lost: bool) -> None:
        target = as_row(self.box.within(vote.region))
        self.trainer.collect(target, *self.examples.later(self.box, self.bounds))
        if not lost and self.settings.regression_rate and self._frame % REFIT_INTERVAL == 0:
            self.regression.refit(target)

    def _grow(self, vote: Vote) -> None:
        self.tree.log(vote.scores)
        if self._frame % self.settings.node_interval == 0:
            parent, child = self.tree.grow(self._frame, self._reported)
            self.trainer.train_child(parent.slot, child.slot)

    def _explain(self) -> TreeExplanation:
        return TreeExplanation(
            tuple(
                TreeNode(node.id, node.parent, node.frame, node.box, node.reliability, float(self._weights[node.slot]))
                for node in self._voters
            )
        )
