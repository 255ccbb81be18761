"""The one exact neighbour search, and its rules for ties."""
