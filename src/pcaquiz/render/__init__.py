"""Documents: built once as blocks, then shown in each format."""
