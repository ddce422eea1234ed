"""Opening and saving Maya ASCII files."""
