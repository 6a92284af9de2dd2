"""The mathematics, with no input or output."""
