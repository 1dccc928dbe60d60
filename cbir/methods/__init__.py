"""Image descriptors: one file a method, plus the base classes and the registry."""
