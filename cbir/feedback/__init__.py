"""Relevance feedback: marks, and the learners that use them."""
