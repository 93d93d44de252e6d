"""SAM 2.1 tiny (Ravi et al., 2024): the modules of `transformers`, loaded once for crops of any size."""

from torch import Tensor, device, nn

from trackers.features.networks.loading import Network, State
from trackers.interface import SetupError

try:
    from transformers import Sam2VideoConfig, Sam2VideoModel
except ImportError as error:
    raise SetupError(
        'WSJSSC_SAM needs transformers 5: in the project\'s folder, run pip install -e ".[masks]"'
    ) from error

CELL = 16  # pixels


class SAM2(Network):
    def __init__(self, state: State) -> None:
        super().__init__()
        with device("meta"):
            model = Sam2VideoModel(Sam2VideoConfig())  # the library's defaults are the tiny model's
        model.load_state_dict(state, assign=True)
        self.hiera, self.neck = model.vision_encoder.backbone, model.vision_encoder.neck
        self.prompt_encoder, self.decoder = model.prompt_encoder, model.mask_decoder
        self.memory_encoder, self.memory_norm = model.memory_encoder, model.memory_attention.layer_norm
        self.no_pointer, self.to_pointer = model.no_object_pointer, model.object_pointer_proj
        self.to_pointer_age = model.temporal_positional_encoding_projection_layer
        self.no_memory, self.memory_ages = model.no_memory_embedding, model.memory_temporal_positional_encoding
        self.memory_layers = model.memory_attention.layers

        # Two linear layers in a row are one.
        decoder, convolutions = self.decoder, self.neck.convs
        self.to_details = nn.ModuleList(
            [_chained(convolutions[3], decoder.conv_s0), _chained(convolutions[2], decoder.conv_s1)]
        )
        self.to_cells = nn.ModuleList([_chained(convolutions[1]), _chained(convolutions[0])])
        attentions = [layer.cross_attn_image for layer in self.memory_layers]
        self.to_keys = nn.ModuleList(_chained(attention.k_proj) for attention in attentions)
        # Attention's weights sum to 1, so it can average the narrow memories themselves, and widen the result.
        self.from_memories = nn.ModuleList(_chained(attention.v_proj, attention.o_proj) for attention in attentions)
        self.body = nn.Sequential(self.hiera.blocks, self.memory_layers)


def _chained(*layers: nn.Module) -> nn.Linear:
    """These linear layers or 1 x 1 convolutions, one after the other, as one layer."""
    first, *later = ((layer.get_parameter("weight").flatten(1), layer.get_parameter("bias")) for layer in layers)
    weight: Tensor = first[0]
    bias: Tensor = first[1]
    for next_weight, next_bias in later:
        weight, bias = next_weight @ weight, next_weight @ bias + next_bias
    chained = nn.Linear(weight.shape[1], weight.shape[0], device="meta")
    chained.load_state_dict({"weight": weight, "bias": bias}, assign=True)
    return chained
