"""The parts of the Evaluate page: a module for each of its sections."""
