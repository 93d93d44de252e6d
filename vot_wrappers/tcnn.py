"""The TraX wrapper of TCNN and its variants."""

from vot_wrappers.server import serve

if __name__ == "__main__":
    serve("TCNN")
