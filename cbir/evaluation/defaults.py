"""Defaults and limits, apart so that the command line can show them without loading numpy."""

KS = (10, 20, 50)
MAX_K = 1_000_000
MAX_KS = 100
QUERIES = 2_000
"""With more possible queries than this, a sample is scored."""

ALTERED_PICTURES = 50
FEEDBACK_QUERIES = 200
FEEDBACK_ROUNDS = 3
MAX_CHANGES = 200
MAX_ROUNDS = 20
MAX_SWEEP_VALUES = 50
MAX_TREC_LINES = 50_000_000
"""For the qrels, and for each method's run; about 3 GB."""
