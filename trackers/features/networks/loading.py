"""From a weights file to a frozen network on a device."""

import threading
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from weakref import WeakValueDictionary

import safetensors.torch
import torch
from torch import Tensor, nn

from trackers.devices import precision
from trackers.features.networks import int8
from trackers.interface import SetupError
from trackers.settings import NetworkSettings
from trackers.weights import SOURCES, locate

IMAGENET_MEAN = (0.485, 0.456, 0.406)
IMAGENET_STD = (0.229, 0.224, 0.225)

State = dict[str, Tensor]


class Network(nn.Module):
    """A network that is built from its state and reads patches as OpenCV gives them."""

    gain: Tensor
    offset: Tensor
    body: nn.Sequential  # the layers that take the time

    def __init__(self) -> None:
        super().__init__()
        mean, std = torch.tensor(IMAGENET_MEAN), torch.tensor(IMAGENET_STD)
        self.register_buffer("gain", 1 / (255 * std))
        self.register_buffer("offset", -mean / std)

    def standardised(self, patches: Tensor) -> Tensor:
        """From n x height x width x BGR, 0 to 255, to what ImageNet models take, stored channels last."""
        return torch.addcmul(self.offset, patches.flip(-1).to(self.gain.dtype), self.gain).permute(0, 3, 1, 2)


NetworkT = TypeVar("NetworkT", bound=Network)

_IN_USE: WeakValueDictionary[object, Network] = WeakValueDictionary()
_LOADING = threading.Lock()


def load(build: Callable[[State], NetworkT], settings: NetworkSettings, device: torch.device) -> NetworkT:
    path = locate(settings.backbone, settings.weights)
    key = (build, path.resolve(), path.stat().st_mtime_ns, device, settings.low_precision)
    with _LOADING:
        if (network := _IN_USE.get(key)) is None:
            network = _built(build, path, SOURCES[settings.backbone].title)
            _IN_USE[key] = _prepared(network, device, settings.low_precision)
    return network  # type: ignore[return-value]


def _built(build: Callable[[State], Network], path: Path, title: str) -> Network:
    try:
        state = _read(path)
        if not all(tensor.sum().isfinite() for tensor in state.values()):
            raise ValueError("weights that are not finite")
        return build({name: tensor.float() if tensor.is_floating_point() else tensor for name, tensor in state.items()})
    except Exception as error:  # a damaged file can fail in any way
        raise SetupError(
            f"the weights file {path} is damaged or does not hold {title} ({type(error).__name__}): "
            "replace it, or delete it if it was downloaded"
        ) from error


def _read(path: Path) -> State:
    """No reader runs code from the file."""
    if path.suffix.lower() == ".safetensors":
        return safetensors.torch.load_file(path)
    if path.suffix.lower() == ".mat":
        return _read_matconvnet(path)
    with warnings.catch_warnings(action="ignore"):
        state: State = torch.load(path, map_location="cpu", weights_only=True)
    return state


def _read_matconvnet(path: Path) -> State:
    """The convolutions of a SimpleNN file, whose kernels are height x width x input x output."""
    from scipy.io import loadmat

    state = {}
    for layer in loadmat(path, variable_names=["layers"], simplify_cells=True)["layers"]:
        if (name := layer["name"]).startswith("conv"):
            kernels, state[f"{name}.bias"] = map(torch.from_numpy, layer["weights"])
            state[f"{name}.weight"] = kernels.permute(3, 2, 0, 1).contiguous()
    return state


def _prepared(network: Network, device: torch.device, low_precision: bool) -> Network:
    dtype = torch.float16 if precision(device, low_precision) == "float16" else torch.float32
    network.requires_grad_(False).eval().to(device=device, dtype=dtype, memory_format=torch.channels_last)  # type: ignore[call-overload]
    if precision(device, low_precision) == "int8":
        int8.convert(network.body)
    if device.type == "cuda":
        torch.cuda.current_stream(device).synchronize()  # other trackers will use it from their own streams
    return network
