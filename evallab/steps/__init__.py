"""A calculation as the steps that a person does on paper, and the ways to go wrong in each."""
