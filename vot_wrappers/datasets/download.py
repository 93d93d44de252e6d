"""The toolkit's download of a challenge's sequences."""

from pathlib import Path
from zipfile import BadZipFile

from vot import ToolkitException
from vot.dataset import download_dataset

from vot_wrappers.datasets.sequences import read_sequence
from vot_wrappers.errors import CommandError


def download(url: str, folder: Path) -> None:
    """Download a dataset, or what an earlier try left missing."""
    for description in folder.glob("*/sequence"):
        try:
            read_sequence(description.parent)
        except (ValueError, OSError):
            description.unlink()  # the toolkit marks a sequence as done even if its frames did not arrive
    try:
        download_dataset(url, str(folder))
    except (ToolkitException, BadZipFile, OSError) as error:
        raise CommandError(f"cannot download {url}; with a copy at hand, use --from FOLDER. {error}") from error
    if not (folder / "list.txt").is_file():
        raise CommandError(f"some sequences of {url} did not arrive: run the command again to fetch the rest")
