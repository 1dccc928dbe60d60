"""The weighted DCT spatial combination histogram of Xie, Setia and Burkhardt."""

from cbir.methods.wdsch.method import Wdsch

__all__ = ["Wdsch"]
