# A first classifier: learn Fisher's irises, choose k, and find out which measurements matter.

Create iris example: 0, 0
patterns = selected ("PatternList")
species = selected ("Categories")

selectObject: patterns, species
knn = To KNN Classifier: "flowers", "Sequential"
size = Get size of instancebase
writeInfoLine: "Learned ", size, " flowers."

# Leave one out: each flower is classified by the 149 others.
plain = Get accuracy estimate: "Leave one out", 1, "Flat"
appendInfoLine: "With k = 1: ", fixed$ (plain, 1), " %"

# A string variable gets a query's whole answer; a numeric one would get only k.
best$ = Get optimized parameters: "Leave one out", 30, 10, 0.2
appendInfoLine: "The best k up to 30: ", best$
k = extractNumber (best$, "")

# RELIEF weighs a measurement by how well it tells a flower from its neighbours of other species.
selectObject: patterns, species
weights = To FeatureWeights (relief): 10
selectObject: knn, weights
weighted = Evaluate: "Leave one out", k, "Flat"
# Each fold finds its own weights. But k has seen every flower, so this figure is optimistic.
appendInfoLine: "With that k and weights: ", fixed$ (weighted, 1), " %"
