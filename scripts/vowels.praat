# Learn the vowels of one table and classify those of another, with Praat's own commands alone.

procedure readVowels: .file$
    .table = Read Table from comma-separated file: .file$
    .numbers = Down to TableOfReal: "Vowel"
    .formants = Extract column ranges: "5:8"
    To PatternList and Categories: 0, 0, 0, 0
    .patterns = selected ("PatternList")
    .labels = selected ("Categories")
    removeObject: .table, .numbers, .formants
endproc

@readVowels: "../data/vowels-train.csv"
selectObject: readVowels.patterns, readVowels.labels
knn = To KNN Classifier: "vowels", "Sequential"

@readVowels: "../data/vowels-test.csv"
selectObject: readVowels.labels
size = Get number of categories
selectObject: knn, readVowels.patterns, readVowels.labels
right = Evaluate: 5, "Inverse squared distance"
writeInfoLine: fixed$ (right, 1), " percent of the new speakers' ", size, " vowels are right."
