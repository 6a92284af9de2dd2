"""One module for each LMS: questions out, responses in, gradebook out."""
