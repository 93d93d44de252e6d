"""Putting a report's files in a folder that may also hold the user's."""

import hashlib
import json
import re
from pathlib import Path

from vot_wrappers.scratch import make_way, scratch_folder

_RECORD = ".written.json"  # the name and digest of each file that we wrote
_NAMES_OF_0_2 = re.compile(  # which kept no record
    r"report\.html|summary\.json|(strips_.+|eao_(ranking|curves)|accuracy_robustness|speed)\.pdf"
    r"|(success|precision)(_per_attribute)?\.pdf|failures_per_(sequence|tag)\.(pdf|csv|tex)"
    r"|((resets|one_pass)(_all_sequences|_(otb|vot)20\d\d)?(_without_tuning)?|(auc|dp|op)_per_(sequence|attribute))\.(csv|tex)"
)


def publish(files: dict[str, bytes], folder: Path) -> list[Path]:
    """Make these our files in the folder. One of the user's that is in the way gets a new name, which is returned."""
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder.parent) as scratch:
        for name, content in files.items():  # a full disk shows here, before the earlier report is touched
            (scratch / name).write_bytes(content)
        earlier = own_files(folder)
        renamed = [make_way(folder / name) for name in files if name not in earlier and (folder / name).exists()]
        _record([*earlier.items(), *files.items()], scratch, folder)  # so that a killed command disowns nothing
        for name in files:
            (scratch / name).replace(folder / name)
        for name in earlier.keys() - files.keys():
            (folder / name).unlink()
        _record(list(files.items()), scratch, folder)
    return renamed


def own_files(folder: Path) -> dict[str, bytes]:
    """Those that we wrote, and that nobody has changed."""
    held = {path.name: path for path in folder.glob("*") if path.is_file()}
    if _RECORD not in held:
        is_report = {"report.html", "summary.json"} <= held.keys()
        return {name: path.read_bytes() for name, path in held.items() if is_report and _NAMES_OF_0_2.fullmatch(name)}
    written = json.loads(held[_RECORD].read_bytes())
    contents = {name: held[name].read_bytes() for name, _ in written if name in held}
    return {name: content for name, content in contents.items() if [name, _digest(content)] in written}


def _record(files: list[tuple[str, bytes]], scratch: Path, folder: Path) -> None:
    (scratch / _RECORD).write_text(json.dumps([[name, _digest(content)] for name, content in files]))
    (scratch / _RECORD).replace(folder / _RECORD)


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
