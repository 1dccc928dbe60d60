"""What ships with CBIR Lab, installed as ``cbir_data``."""
