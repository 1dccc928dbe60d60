"""Searches that combine several methods."""
