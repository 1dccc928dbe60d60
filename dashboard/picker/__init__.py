"""Showing and choosing the query."""
