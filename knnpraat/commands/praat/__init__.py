"""The Praat commands that workflows need around kNN. Scripts and `knnpraat do` reach them."""
