# The history of a workspace. Replay it with `knnpraat run`.

Create iris example: 0, 0
iris_patterns = selected ("PatternList")
iris_categories = selected ("Categories")
removeObject: selected ("FFNet")
Split: 0.4, "no", 3
iris_train_patterns = selected ("PatternList", 1)
iris_train_categories = selected ("Categories", 1)
iris_test_patterns = selected ("PatternList", 2)
iris_test_categories = selected ("Categories", 2)

selectObject: iris_train_patterns, iris_train_categories
flowers_knn = To KNN Classifier: "flowers", "Random", "Zscore", "Manhattan", 5

selectObject: flowers_knn, iris_test_patterns
answers_categories = To Categories: 4, "Flat"
Rename: "answers"

selectObject: iris_train_patterns, iris_train_categories
old_knn = To KNN Classifier: "old", "Sequential", "None", "Euclidean", 0, "yes"

selectObject: old_knn, iris_test_patterns
emulated_categories = To Categories: 4, "Flat", "yes"
Rename: "emulated"

selectObject: old_knn, iris_test_patterns
shares_reals = To TableOfReal: 4, "Inverse squared distance", "All candidates", "yes"
Rename: "shares"

selectObject: iris_train_patterns, iris_train_categories
relief_weights = To FeatureWeights (relief): 4, 0, "yes"
Rename: "relief"

selectObject: old_knn
Cross-validate: "10-fold cross-validation", 4, "Flat", "yes"
folds_categories = selected ("Categories")
folds_confusion = selected ("Confusion")
selectObject: folds_categories
Rename: "folds"
selectObject: folds_confusion
Rename: "folds"

selectObject: iris_patterns
clusters_categories = To Categories (cluster): 3, 1e-07, 1000, 1, 2
Rename: "clusters"
selectObject: old_knn
thin_knn = Copy: "thin"
Prune: 0.5, 0.5, 3, 4, "yes"
