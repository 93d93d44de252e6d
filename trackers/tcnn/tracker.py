"""TCNN: a tree of small classifiers votes on random boxes round the last position."""

import numpy as np
import torch
from torch import Tensor

from trackers.base import BaseTracker
from trackers.explanations import TreeExplanation, TreeNode
from trackers.geometry import Box
from trackers.imaging import crop
from trackers.interface import Estimate, Frame
from trackers.networks.classifiers import ResNet18
from trackers.networks.loading import load
from trackers.runtime import Array, to_numpy
from trackers.tcnn import sampling
from trackers.tcnn.features import Crops, Features, SharedMap
from trackers.tcnn.heads import Heads
from trackers.tcnn.regression import BoxRegression
from trackers.tcnn.sampling import as_box, as_row, placed
from trackers.tcnn.settings import TCNNSettings
from trackers.tcnn.tree import Tree, node_weights

FIRST_POSITIVES = 500
REGRESSION_EXAMPLES = 1000


class TCNN(BaseTracker[TCNNSettings]):
    def _build(self) -> None:
        s, runtime = self.settings, self.runtime
        network = load(ResNet18, s, runtime.device)
        self.features: Features = (SharedMap if s.features == "shared_map" else Crops)(runtime, network, s)
        self.heads = Heads(runtime, self.features.size, s)
        self.regression = BoxRegression(runtime, self.features.layout_size, s)
        self._refit = runtime.stage(lambda offsets, target: self.regression.learn(self.features.layouts(placed(offsets, target)), offsets))
        kept = s.node_interval * s.positives
        self._positive_rows = np.arange((s.active_nodes + 2) * kept).reshape(-1, s.node_interval, s.positives)
        self._negative_rows = self._positive_rows.size + np.arange(s.node_interval * s.negatives).reshape(-1, s.negatives)
        self._examples = runtime.zeros(self._positive_rows.size + self._negative_rows.size, self.features.size)
        self._locate = runtime.stage(self._located)
        self._collect = runtime.stage(self._collected)
        self._train = runtime.stage(self._trained)

    def _start(self, frame: Frame) -> None:
        s, tensor, random = self.settings, self.runtime.tensor, self.random
        region = self.box.padded(s.padding)
        patch = crop(frame, region, s.input_size)
        self.features.start(torch.from_numpy(patch).to(self.runtime.device))
        target = tensor(as_row(self.box.within(region)))
        reach = np.array([region.w / self.box.w, region.h / self.box.h]) / 2 - 0.25
        self._positives = sampling.positives(random, FIRST_POSITIVES, s.positive_overlap)
        first_negatives = sampling.negatives(random, s.first_negatives, s.first_negative_overlap, reach, s.negative_scale, s.nested)
        self._negatives = sampling.negatives(random, 5000, s.negative_overlap, reach, s.negative_scale, s.nested)
        import cv2
        n = s.input_size
        turn = lambda a: cv2.warpAffine(patch, cv2.getRotationMatrix2D((n / 2 - 0.5, n / 2 - 0.5), a, 1), (n, n), borderMode=cv2.BORDER_REPLICATE)
        views = [patch, cv2.flip(patch, 1), cv2.GaussianBlur(patch, (0, 0), 1.5), turn(20), turn(-20)][: s.views]
        boxes = placed(tensor(np.concatenate([self._positives, first_negatives])), target)
        examples = self.runtime.zeros(len(boxes), self.features.size)
        for i in reversed(range(len(views))):
            self.features.look(torch.from_numpy(views[i]).to(self.runtime.device))
            examples[i :: len(views)] = self.features.descriptors(boxes[i :: len(views)])
        rows = np.arange(len(examples))
        batches = self.heads.draw_batches(random, s.first_steps, rows[:FIRST_POSITIVES], rows[FIRST_POSITIVES:])
        root = self.heads.untrained(random)
        self.heads.train(root, examples, torch.from_numpy(batches).to(root.device), s.first_rate)
        self.heads.parameters[:] = root
        kept = self._positive_rows[0].size
        self._examples[: self._positive_rows.size].view(-1, kept, self.features.size)[:] = examples[
            torch.arange(kept, device=root.device) % FIRST_POSITIVES
        ]
        offsets = tensor(sampling.regression_examples(random, REGRESSION_EXAMPLES, s.reg_overlap))
        self.regression.start(self.features.layouts(placed(offsets, target)), offsets)
        self.tree = Tree(s.active_nodes, s.topology == "chain", self.box)
        self._frame = 0
        self._lost = False
        self._weights = np.ones(s.active_nodes)
        self._trust = np.ones(s.node_interval)
        self._velocity = np.zeros(2)
        self._reported = self.box

    def _track(self, frame: Frame) -> Estimate:
        s, random = self.settings, self.random
        previous = self.box
        expected = previous.moved_to(tuple(previous.centre + s.momentum * self._velocity))
        region = expected.padded(s.padding).scaled(s.lost_zoom if self._lost else 1)
        shift = sampling.mean_side(self.box) * s.shift_sigma * (s.lost_spread if self._lost else 1)
        shift = np.minimum(shift, np.array([region.w / self.box.w, region.h / self.box.h]) / 4 - 0.15)
        offsets = np.concatenate(
            [
                sampling.gaussian(random, s.candidates, shift, s.scale_sigma),
                sampling.gaussian(random, s.second_look, s.fine_shift, s.fine_scale, s.aspect_sigma),
            ]
        )
        patch = crop(frame, region, s.input_size)
        result = to_numpy(self._locate(patch, as_row(expected.within(region)), offsets, self.tree.reliabilities()))
        state, regressed = result[:4], result[4:8]
        edges, self._weights = result[8:].reshape(2, -1)
        confidence = float(np.clip(edges @ self._weights, 0, 1))
        self._lost = confidence < s.lost_below
        if self._lost:
            x, y = np.array(previous.centre) * (1 - s.lost_move) + s.lost_move * np.array(region.part(as_box(state)).centre)
            self.box = self.confined(self.box.moved_to((float(x), float(y))))
            reported = self._reported.moved_to(self.box.centre)
        else:
            state = state + (regressed - state) * np.repeat([s.feed_centre, s.feed_size], 2)
            state = region.part(as_box(state))
            k = s.size_rate
            self.box = self.confined(state.resized(previous.w * (state.w / previous.w) ** k, previous.h * (state.h / previous.h) ** k))
            reported = region.part(as_box(regressed))
            k = s.smooth_size
            reported = reported.resized(reported.w * k + self._reported.w * (1 - k), reported.h * k + self._reported.h * (1 - k))
        self._reported = reported
        self._velocity += 0.5 * (np.subtract(self.box.centre, previous.centre) - self._velocity)
        self.tree.log(edges)

        turn = self._frame % s.node_interval
        self._trust[turn] = s.lost_share + 1e-6 if self._lost else 1
        offsets = np.concatenate(
            [pool[random.integers(len(pool), size=n)] for pool, n in ((self._positives, s.positives), (self._negatives, s.negatives))]
        )
        rows = np.concatenate([self._positive_rows[-1, turn], self._negative_rows[turn]])
        self._collect(offsets, as_row(self.box.within(region)), rows)
        self._frame += 1
        if s.reg_rate and self._frame % s.reg_interval == 0 and not self._lost:
            self._refit(sampling.regression_examples(random, 128, s.reg_overlap), as_row(self.box.within(region)))
        if self._frame % s.node_interval == 0:
            parent, child = self.tree.grow(self._frame, reported)
            recent = self._positive_rows[-1]
            if s.lost_share < 1:
                recent = recent[random.choice(s.node_interval, s.node_interval, p=self._trust / self._trust.sum())]
            first = self._positive_rows[-2].ravel()[: int(s.first_share * recent.size)]
            positives = np.concatenate([recent.ravel(), self._positive_rows[parent.slot].ravel(), first])
            batches = self.heads.draw_batches(random, s.steps, positives, self._negative_rows.ravel())
            self._train(batches, np.array([parent.slot, child.slot]))
        return Estimate(self.confined(reported), confidence, self._lost)

    def _located(self, patch: Tensor, target: Tensor, offsets: Tensor, reliabilities: Tensor) -> Tensor:
        s = self.settings
        self.features.look(patch)
        boxes = placed(offsets[: s.candidates], target)
        scores = self.heads.scores(self.features.descriptors(boxes))
        weights = node_weights(scores, reliabilities, s.weighting == "equal")
        total = weights @ scores
        if s.prior:
            total = (total + s.floor) * (-s.prior * (offsets[: s.candidates, :2] * target[2:]).square().sum(1) / (target[2] * target[3])).exp()
        best = total.topk(s.best).indices
        if s.second_look:
            centre = torch.cat([boxes[best[:3]].mean(0)[:2], target[2:]])
            boxes = placed(offsets[s.candidates :], centre)
            scores = self.heads.scores(self.features.descriptors(boxes))
            best = (weights @ scores).topk(s.best).indices
        boxes = boxes[best]
        regressed = self.regression.corrected(self.features.layouts(boxes), boxes, s.reg_gain)
        return torch.cat([boxes.mean(0), regressed.mean(0), scores[:, best].mean(1), weights])

    def _collected(self, offsets: Tensor, target: Tensor, rows: Tensor) -> None:
        self._examples.index_copy_(0, rows, self.features.descriptors(placed(offsets, target)))

    def _trained(self, batches: Tensor, slots: Tensor) -> None:
        head = self.heads.parameters.index_select(0, slots[:1])
        self.heads.train(head[0], self._examples, batches, self.settings.rate)
        self.heads.parameters.index_copy_(0, slots[1:], head)
        positives = self._examples[: self._positive_rows.size].view(len(self._positive_rows), -1)
        positives.index_copy_(0, slots[1:], positives[-1:].clone())

    def _explain(self) -> TreeExplanation:
        def weight(node):
            return 0.0 if node.id and node.frame == self._frame else float(self._weights[node.slot])

        return TreeExplanation(
            tuple(TreeNode(n.id, n.parent, n.frame, n.box, n.reliability, weight(n) if self._frame else 1.0) for n in self.tree.active)
        )
