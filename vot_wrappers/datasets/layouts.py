"""Benchmarks that are distributed in folders of their own kind. Each reader gives nothing for any other folder."""

import re
from collections.abc import Iterable
from pathlib import Path

from trackers.tables import read_lines, read_sheet, to_number
from trackers.video.images import list_frames, natural_order
from vot_wrappers.datasets.annotations import Track, read_annotations
from vot_wrappers.datasets.masks import read_objects
from vot_wrappers.datasets.sequences import Sequence, first_only, read_flags, read_numbers, subfolders

# Where UAV123 cuts a video into parts, the first frames of the second part and on, at 30 frames a second.
_UAV123_CUTS = {
    "bird1": [775, 1573], "car1": [751, 1627], "car6": [487, 1807, 2953, 3925], "car8": [1357], "car16": [415],
    "group1": [1333, 2515, 3925], "group2": [907, 1771], "group3": [1567, 2827, 4369], "person2": [1189],
    "person4": [1501], "person5": [877], "person7": [1249], "person8": [1075], "person12": [601],
    "person14": [847, 1813], "person17": [1501], "person19": [1243, 2791], "truck4": [577], "uav1": [1555, 2473],
}  # fmt: skip
_UAV123_STEPS = {"UAV123": 1, "UAV123_10fps": 3}


def got10k(folder: Path) -> list[Sequence]:
    """SPLIT/NAME/ with the frames and groundtruth.txt. The test split has only the first box."""

    def is_sequence(path: Path) -> bool:
        is_marked = path.name.startswith("GOT-10k_") or (path / "meta_info.ini").is_file()
        return is_marked and (path / "groundtruth.txt").is_file() and not (path / "sequence").exists()

    def read(path: Path) -> Sequence:
        frames = list_frames(path)
        track = first_only(read_annotations(path / "groundtruth.txt"), len(frames))
        if (cover := path / "cover.label").is_file():  # how much of the target shows, from 0 to 8
            track = _hidden(track, (share == 0 for share in read_numbers(cover, len(track))))
        return Sequence(path.name, frames, track, properties={"fps": "10"}).checked()

    splits = [split for name in ("train", "val", "test") if any(map(is_sequence, subfolders(split := folder / name)))]
    split = _one_of(splits) if splits else folder
    return list(map(read, _listed(split, list(filter(is_sequence, [split.resolve(), *subfolders(split)])))))


def lasot(folder: Path) -> list[Sequence]:
    """CLASS/NAME/ or NAME/, with img/, groundtruth.txt and two files of flags. testing_set.txt names the test split."""

    def read(path: Path) -> Sequence:
        rows = read_sheet(path / "groundtruth.txt").rows.values()
        boxes = [tuple(map(to_number, cells)) for cells in rows]
        if any(len(box) != 4 for box in boxes):
            raise ValueError(f"{path / 'groundtruth.txt'}: expected x, y, w, h on each row")
        tags = {name: read_flags(path / f"{name}.txt", len(boxes)) for name in ("full_occlusion", "out_of_view")}
        track: Track = [box if min(box[2:]) > 0 else None for box in boxes]  # hidden targets may have a size of -1
        frames = list_frames(path / "img")
        if path.name == "monkey-17":  # its last frames have no annotation, and LaSOT's evaluation drops them
            frames = frames[: len(track)]
        return Sequence(path.name, frames, _hidden(track, map(any, zip(*tags.values(), strict=True))), tags).checked()

    places = [folder.resolve(), *(path for child in subfolders(folder) for path in (child, *subfolders(child)))]
    found = [path for path in places if (path / "out_of_view.txt").is_file()]
    if (split := folder / "testing_set.txt").is_file() and not (folder / "list.txt").is_file():
        tested = set(read_lines(split))
        found = [path for path in found if path.name in tested]
    return list(map(read, _listed(folder, found)))


def trackingnet(folder: Path) -> list[Sequence]:
    """CHUNK/anno/NAME.txt and CHUNK/frames/NAME/. The chunk TEST has only the first box."""

    def read(file: Path) -> Sequence:
        if not (video := chunk / "frames" / file.stem).is_dir():
            raise ValueError(f"{video} is missing: unpack TrackingNet's zips/{file.stem}.zip into it")
        frames = list_frames(video)
        return Sequence(file.stem, frames, first_only(read_annotations(file), len(frames))).checked()

    places = [folder, *subfolders(folder)]
    chunks = [p for p in places if (p / "anno").is_dir() and ((p / "frames").is_dir() or (p / "zips").is_dir())]
    if not chunks:
        return []
    chunk = _one_of(chunks)
    return list(map(read, _listed(chunk, _text_files(chunk / "anno"))))


def uav123(folder: Path) -> list[Sequence]:
    """anno/UAV123/NAME.txt and data_seq/UAV123/VIDEO/, or the same for UAV123_10fps."""

    versions = [name for name in _UAV123_STEPS if (folder / "data_seq" / name).is_dir()]
    if not versions:
        return []
    videos, step = folder / "data_seq" / versions[0], _UAV123_STEPS[versions[0]]

    def read(file: Path) -> Sequence:
        track, part = read_annotations(file), re.fullmatch(r"(.+)_(\d+)", file.stem)
        video = part[1] if part and not (videos / file.stem).is_dir() else file.stem
        frames = list_frames(videos / video)
        if part and video in _UAV123_CUTS:
            skipped = ([1, *_UAV123_CUTS[video]][int(part[2]) - 1] - 1) // step
            frames = [frame for frame in frames if int(frame.stem) > skipped]
        return Sequence(file.stem, frames[: len(track)], track, properties={"fps": str(30 // step)}).checked()

    return list(map(read, _listed(folder, _text_files(folder / "anno" / versions[0]))))


def davis(folder: Path) -> list[Sequence]:
    """JPEGImages/480p/NAME/ and Annotations/480p/NAME/, with the splits in ImageSets/. We take val, if there is one."""

    def read(video: Path) -> Sequence:
        masks = list_frames(folder / "Annotations" / video.parent.name / video.name)
        if not masks:
            raise ValueError(f"sequence {video.name} has no mask in {folder / 'Annotations'}")
        return Sequence(video.name, list_frames(video), []).with_objects(read_objects(masks)).checked()

    sizes = [path for size in ("480p", "Full-Resolution", "1080p") if (path := folder / "JPEGImages" / size).is_dir()]
    if not sizes:
        return []
    lists = [folder / "list.txt"] + [
        folder / "ImageSets" / year / f"{split}.txt"
        for split in ("val", "test-dev", "test-challenge")
        for year in ("2017", "2016", sizes[0].name)
    ]
    if not (listing := next(filter(Path.is_file, lists), None)):
        return list(map(read, subfolders(sizes[0])))
    # DAVIS 2016 lists the path of each frame, and 2017 the names.
    names = (Path(line.split()[0]).parent.name or line for line in read_lines(listing) if line)
    return [read(sizes[0] / name) for name in dict.fromkeys(names)]


def _hidden(track: Track, flags: Iterable[bool]) -> Track:
    """Without the flagged frames' boxes. The first is kept, as trackers start from it."""
    return [None if frame and flag else box for frame, (box, flag) in enumerate(zip(track, flags, strict=True))]


def _one_of(splits: list[Path]) -> Path:
    if len(splits) > 1:
        raise ValueError(f"{splits[0].parent} holds {', '.join(split.name for split in splits)}: give one of them")
    return splits[0]


def _text_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.txt"), key=natural_order)


def _listed(folder: Path, paths: list[Path]) -> list[Path]:
    """Those that the folder's list.txt names, if it has one."""
    if not (paths and (listing := folder / "list.txt").is_file()):
        return paths
    held = {path.name.removesuffix(".txt"): path for path in paths}
    names = [name for name in read_lines(listing) if name]
    if missing := [name for name in names if name not in held]:
        raise ValueError(f"list.txt names {missing[0]}, which is not in {folder}")
    return [held[name] for name in names]
