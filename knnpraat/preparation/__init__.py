"""From raw rows to features: importing, tokens, normalization, and lining up two tables."""
