"""Writers of a metric's working, step by step, as it would be done on paper."""
