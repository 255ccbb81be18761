"""What a recipe can learn from its training rows. Each step is redone in every fold."""
