"""The steps of each metric, with the wrong operations that learners use in their place.

A mistake that is added here must be generic (see `rare`). Otherwise an instructor's exercise
that builds today could be refused tomorrow, because its data does not separate that mistake.
"""
