# How many of its examples does a classifier need?
# It prunes more and more of them, and tests each classifier on speakers that it has not heard.

# Prune with the k that you will classify with.
k = 3

@vowels: "../data/vowels-train.csv"
full = To KNN Classifier: "full", "Sequential"
@vowels: "../data/vowels-test.csv"

writeInfoLine: "Redundancy", tab$, "Kept", tab$, "Correct (%)"
for step from 0 to 4
    redundancy = step / 4
    selectObject: full
    pruned = Copy: "pruned"
    # Assigning what Prune says keeps it out of the output.
    report$ = Prune: 0, redundancy, k
    kept = Get size of instancebase
    plusObject: vowels.patterns, vowels.labels
    correct = Evaluate: k, "Inverse squared distance"
    appendInfoLine: redundancy, tab$, kept, tab$, fixed$ (correct, 1)
    removeObject: pruned
endfor

# A file's name is relative to the script. Import leaves both new objects selected.
procedure vowels: .file$
    Import: .file$, "Vowel", "F0..F3"
    .patterns = selected ("PatternList")
    .labels = selected ("Categories")
endproc
