"""One module for each layout of file."""
