"""Our step through SAM 2 against the library's own."""

import numpy as np
import pytest
import safetensors.torch
import torch
from transformers import Sam2VideoConfig, Sam2VideoInferenceSession, Sam2VideoModel

from trackers import Box, weights
from trackers.imaging import crop
from trackers.runtime import Runtime
from trackers.sam.decoder import Decoder, Role
from trackers.sam.encoder import Encoder, positions_for, window_for
from trackers.sam.network import SAM2
from trackers.sam.segmenter import Segmenter

SIZE = 128
REGION = Box(70, 60, SIZE, SIZE)
PATH = [Box(100 + 3 * n, 100 + n, 44, 36) for n in range(9)]  # enough for the oldest memory to drop out


@pytest.fixture(scope="module")
def state():
    return safetensors.torch.load_file(weights.locate("sam2", None))


@pytest.fixture(scope="module")
def network(state):
    return SAM2(state).eval()


@pytest.fixture(scope="module")
def library(state, network):
    """The library's model, for pictures of the crop's size, with the same windows and position codes."""
    config, cells = Sam2VideoConfig(), SIZE // 16
    config.image_size = config.prompt_encoder_config.image_size = SIZE
    config.memory_attention_rope_feat_sizes = [cells, cells]
    config.vision_config.backbone_feature_sizes = [[cells * factor] * 2 for factor in (4, 2, 1)]
    config.vision_config.backbone_config.window_size_per_stage = [8, 4, cells, cells // 2]
    model = Sam2VideoModel(config).eval()
    model.load_state_dict(state)
    positions = positions_for(network, SIZE)
    model.vision_encoder.backbone._get_pos_embed = lambda _: positions
    return model


def pixels(network, frame):
    return network.standardised(torch.from_numpy(crop(frame, REGION, SIZE))[None])


def new_session():
    session = Sam2VideoInferenceSession(video_height=SIZE, video_width=SIZE, dtype=torch.float32)
    session.obj_id_to_idx(1)
    session.obj_with_new_inputs = [1]
    return session


@torch.inference_mode()
def test_masks_from_memory_are_the_library_s(network, library, draw):
    mask = np.zeros((240, 320), bool)
    mask[100:136, 100:144] = True
    session, ours = new_session(), Segmenter(Runtime("cpu"), network, SIZE, memories=7, stride=1)
    session.add_mask_inputs(0, 0, torch.from_numpy(mask[None, None, 60:188, 70:198]))
    library(session, frame=pixels(network, draw(PATH[0])))
    ours.start(draw(PATH[0]), REGION, mask)
    for box in PATH[1:]:
        expected = library(session, frame=pixels(network, draw(box))).pred_masks[0, 0].numpy()
        best = max(ours.look(draw(box), REGION), key=lambda segment: segment.quality)
        ours.learn(best)
        assert expected.max() > 5
        assert best.logits == pytest.approx(expected, abs=0.05)  # the library rounds its memories to bfloat16


@torch.inference_mode()
def test_the_mask_in_a_box_is_the_library_s(network, library, draw):
    frame, session = draw(PATH[0]), new_session()
    corners = torch.tensor([[[[30.0, 40], [74, 76]]]])
    session.add_point_inputs(0, 0, {"point_coords": corners - 0.5, "point_labels": torch.tensor([[[2, 3]]])})
    expected = library(session, frame=pixels(network, frame)).pred_masks[0].numpy()
    features, decoder = Encoder(network, SIZE)(torch.from_numpy(crop(frame, REGION, SIZE))), Decoder(network, SIZE)
    features.cells.add_(network.no_memory.view(1, -1, 1, 1))
    prompt = decoder.prompt((corners[0, 0] / SIZE).tolist(), [Role.TOP_LEFT, Role.BOTTOM_RIGHT])
    assert decoder(features, prompt, ambiguous=False).logits.numpy() == pytest.approx(expected, abs=0.002)


@pytest.mark.parametrize(("cells", "window"), [(8, 8), (14, 14), (16, 16), (20, 10), (28, 14), (64, 16)])
def test_windows_tile_the_crop(cells, window):
    assert window_for(cells) == window
