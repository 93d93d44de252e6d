"""The TraX wrapper of JSSC, WSJSSC and their variants."""

from vot_wrappers.server import serve

if __name__ == "__main__":
    serve("WSJSSC")
