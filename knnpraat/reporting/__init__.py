"""Results in words, tables, figures and the methods paragraph."""
