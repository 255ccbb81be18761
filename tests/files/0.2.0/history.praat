# The history of a workspace. Replay it with `knnpraat run`.

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
trained_knn = Train on table: {"/study/known.csv"}, "Vowel", "yes", "", "", "", "", "", "", "", "", "Classification", "", "", "Fill", "", "", 0, 0, "", "", "", {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
Rename: "trained"

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
normalized_knn = Train on table: {"/study/known.csv"}, "Vowel", "yes", "", "", "", "", "Lobanov", "", "Equal", "", "Classification", "", "", "Fill", "", "", 0, 0, "", "", "", {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
Rename: "normalized"

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
nearey_knn = Train on table: {"/study/known.csv"}, "Vowel", "yes", 5, "", "", "", "Nearey", {"F1..F3"}, "", "", "Classification", "", "Sex", "Fill", "", "", 0, 0, "", "", {"Sex"}, {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
Rename: "nearey"

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
numbers_knn = Train on table: {"/study/known.csv"}, "F3", "yes", "", "", "", "", "", "", "", "", "Regression", "", "", "Fill", "", "", 0, 0, "", "", "", {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
Rename: "numbers"

Require checksums: {"/study/frames.csv"}, {"d71399acdda5baaea4b416ee7e7666e1db7c4a5b3ea4779c1ec09965e6f4496b"}
tracks_knn = Train on table: {"/study/frames.csv"}, "vowel", "yes", "", "", "", "", "Lobanov", "", "", "", "Classification", "", "", "Fill", "", "", 0, 0, "", "", "", "", "", "", "", "", "", "", "no", "", "", "no", "", "", {"token"}, "time", "", ""
Rename: "tracks"

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
Import: {"/study/known.csv"}, "Vowel", "", "", "", {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
known_patterns = selected ("PatternList")
known_categories = selected ("Categories")
selectObject: known_patterns
Rename: "known"
selectObject: known_categories
Rename: "known"

selectObject: known_patterns
bark_patterns = Normalize: "Bark", ""
Rename: "bark"

selectObject: bark_patterns, known_categories
pruned_knn = To KNN Classifier: "pruned", "Random", "Zscore", "Euclidean", 0, "no", "Skip"
Prune: 1, 1, 3, 0, "no"
Set defaults: 3, "Flat", ""

Require checksums: {"/study/known.csv"}, {"1bad56d3012977c19f7dae2f42fa17a4b0bfd0a3cf342f222205122f0fcf356b"}
both_knn = Train on table: {"/study/known.csv"}, "Vowel", "no", "", "", "", "", "", "", "", "", "Classification", "", "", "Fill", "", "", 0, 0, "", "", "", {"-1"}, "", "", "", "", "", "", "no", "", "", "no", "", "", "", "", "", ""
Rename: "both"
Prune: 1, 1, 3, 0, "no"
