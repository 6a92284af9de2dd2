"""From one typed answer to its mark and feedback."""
