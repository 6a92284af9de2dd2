"""From a class's files to each student's result."""
