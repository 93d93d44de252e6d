"""What a workspace's files say about it."""

from pathlib import Path
from typing import Any

import yaml

from vot_wrappers.datasets import otb, synthetic
from vot_wrappers.datasets.sequences import read_properties

CHALLENGES = {"vot2015": "vot2015/rgb", "vot2016": "vot2016/rgb"}  # each year's stack in the toolkit
FOLDER = "folder"


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        content = yaml.safe_load(path.read_bytes()) or {}
    except yaml.YAMLError as error:
        raise ValueError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from error
    if not isinstance(content, dict):
        raise ValueError(f"{path} must hold lines of `key: value`")
    return content


def read_config(directory: Path) -> dict[str, Any]:
    file = directory / "config.yaml"
    return read_yaml(file) if file.is_file() else {}


def sequences_folder(directory: Path) -> Path:
    return directory / str(read_config(directory).get("sequences", "sequences"))


def dataset_kind(directory: Path | str) -> str:
    """One of "synthetic", "otb" and "folder", or a challenge's name if the sequences are the toolkit's download."""
    directory = Path(directory)
    properties = [read_properties(file.parent) for file in sequences_folder(directory).glob("*/sequence")]
    if properties and all("uid" in sequence for sequence in properties):  # the download marks each sequence
        stack = read_config(directory).get("stack", "")
        for challenge, name in CHALLENGES.items():
            if stack == name or (stack == f"{name}.yaml" and "dataset" in read_yaml(directory / stack)):
                return challenge
    return kind_of(properties)


def kind_of(properties: list[dict[str, str]]) -> str:
    """The kind of a set of sequences, from their `sequence` files. A single drawn one makes it synthetic."""
    origins = {sequence.get("origin") for sequence in properties}
    if synthetic.ORIGIN in origins:
        return synthetic.ORIGIN
    return otb.ORIGIN if origins == {otb.ORIGIN} else FOLDER
