"""The ``cbir`` command."""
