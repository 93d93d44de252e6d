"""Where each pretrained network's weights come from."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from trackers.interface import SetupError

HUB_FILE = "model.safetensors"

NetworkName = Literal["resnet18", "googlenet", "dinov2", "sam2", "vggm"]


@dataclass(frozen=True)
class Origin:
    title: str
    repository: str | None  # on the Hugging Face hub; None for torchvision's own download
    revision: str | None = None  # pinned, so that a name always means the same weights
    setting: str = "weights"  # that names another file


SOURCES: dict[NetworkName, Origin] = {
    "resnet18": Origin("ResNet-18", "timm/resnet18.tv_in1k", "bbd144b3e5565108aad885f145491d11bc6ce807"),
    "googlenet": Origin("GoogLeNet", None),
    "vggm": Origin("VGG-M", None),  # TCNN's settings insist on a named file
    "sam2": Origin(
        "SAM 2.1 tiny", "facebook/sam2.1-hiera-tiny", "de431c4043854a71d8101e17995dfe596bf101a5", "sam_weights"
    ),
    "dinov2": Origin(
        "DINOv2-small", "timm/vit_small_patch14_dinov2.lvd142m", "4610ca143709d58a633b6397a74412c2c3842454"
    ),
}


def locate(network: NetworkName, named: str | None) -> Path:
    """The file that the user named or else the published one, which is downloaded on first use only."""
    source = SOURCES[network]
    if named is not None:
        if not (path := Path(named).expanduser()).is_file():
            raise SetupError(f"the weights file {path} does not exist: name a {source.title} file, or none to download")
        return path
    try:
        return _from_hub(source.repository, source.revision) if source.repository else _from_torchvision(network)
    except Exception as error:  # the download libraries share no narrower base class
        address = f"https://huggingface.co/{source.repository}" if source.repository else "torchvision"
        raise SetupError(
            f"the {source.title} weights are not cached and cannot be downloaded from {address} "
            f"({type(error).__name__}): connect to the network once, "
            f"or name a file with the setting {source.setting}=FILE"
        ) from error


def _from_hub(repository: str, revision: str | None) -> Path:
    import huggingface_hub as hub

    if isinstance(cached := hub.try_to_load_from_cache(repository, HUB_FILE, revision=revision), str):
        return Path(cached)
    # This fails at once where the download would retry.
    hub.get_hf_file_metadata(hub.hf_hub_url(repository, HUB_FILE, revision=revision))
    return Path(hub.hf_hub_download(repository, HUB_FILE, revision=revision))


def _from_torchvision(network: NetworkName) -> Path:
    import torch
    import torchvision

    url = torchvision.models.get_model_weights(network)["IMAGENET1K_V1"].url
    path = Path(torch.hub.get_dir(), "checkpoints", Path(url).name)
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        torch.hub.download_url_to_file(url, str(path), hash_prefix=path.stem.rpartition("-")[2])
    return path
