from ..server.conftest import directory, make_videos, prepare, register, vot

__all__ = ["directory", "make_videos", "prepare", "register", "vot"]
