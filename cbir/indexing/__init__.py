"""Files to features to rankings."""
