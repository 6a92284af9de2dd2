"""From pictures of paper to submissions."""
