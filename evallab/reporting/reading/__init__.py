"""From a file as people really save it to cases: read right, or refused with row and column."""

from evallab.reporting.reading.interpret import Options, read_cases

__all__ = ["Options", "read_cases"]
