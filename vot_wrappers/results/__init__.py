"""The one owner of stored runs: their names, provenance, status, reading and imports."""
