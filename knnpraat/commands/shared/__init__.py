"""Between objects and the engine's arrays: the checks and notes that many commands share."""
