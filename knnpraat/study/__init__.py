"""A KNN at work: its folds, its held-out answers and scores, and the checks that go with them."""
