"""Random problems with clean answers."""
