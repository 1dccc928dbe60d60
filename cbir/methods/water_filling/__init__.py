"""Zhou and Huang's water-filling features of the edge map."""

from cbir.methods.water_filling.method import WaterFilling

__all__ = ["WaterFilling"]
