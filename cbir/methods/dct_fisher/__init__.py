"""Fisher vectors of small patches: the papers' block colour and block DCT, joined."""

from cbir.methods.dct_fisher.method import DctFisher

__all__ = ["DctFisher"]
