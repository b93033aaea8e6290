"""What the numbers mean, in plain words."""

from evallab.reporting.findings.general import find

__all__ = ["find"]
