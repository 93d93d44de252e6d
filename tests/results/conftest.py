from ..reports.conftest import desk

__all__ = ["desk"]
