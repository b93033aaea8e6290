"""Step 4: what the numbers mean, in plain words."""

from evallab.reporting.step4_find.general import find

__all__ = ["find"]
