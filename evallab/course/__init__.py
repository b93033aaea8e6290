"""Commands that work on the course as a whole."""
