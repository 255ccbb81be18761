# How well are the vowels of new speakers recognized?
# It trains on the odd speakers of Peterson & Barney (1952), and tests on the even ones.

form Held-out speakers
    natural Neighbours 1
    optionmenu Voting 3
        option Inverse squared distance
        option Inverse distance
        option Flat
endform

vowels = Create formant table (Peterson & Barney 1952)
# In hertz, F3 would outweigh the rest. In bark, distances are nearer to what listeners hear.
Formula (column range): "F0", "F3", "hertzToBark (self)"
@speakers: "train", 1
selectObject: speakers.patterns, speakers.labels
knn = To KNN Classifier: "vowels", "Sequential"
size = Get size of instancebase
writeInfoLine: "Learned ", size, " vowels."

# Everyone said each vowel twice, so the nearest neighbour is often the speaker's other token.
estimate = Get accuracy estimate: "Leave one out", neighbours, voting$
appendInfoLine: "Known speakers: ", fixed$ (estimate, 2), " %"

@speakers: "test", 0
selectObject: knn, speakers.patterns
answers = To Categories: neighbours, voting$
selectObject: speakers.labels, answers
To Confusion
correct = Get fraction correct
appendInfoLine: "New speakers: ", fixed$ (100 * correct, 2), " %"

vowelCount = Get number of rows
for i to vowelCount
    vowel$ = Get row label: i
    hits = Get value (labels): vowel$, vowel$
    said = Get stimulus sum: vowel$
    appendInfoLine: vowel$, tab$, hits, " of ", said
endfor

# Leaves the formants of every other speaker in .patterns, and their vowels in .labels.
procedure speakers: .name$, .parity
    selectObject: vowels
    .table = Extract rows where: "self [""Speaker""] mod 2 = .parity"
    Remove column: "Type"
    Remove column: "Sex"
    Remove column: "Speaker"
    Remove column: "IPA"
    .numbers = Down to TableOfReal: "Vowel"
    Rename: .name$
    To PatternList and Categories: 0, 0, 0, 0
    .patterns = selected ("PatternList")
    .labels = selected ("Categories")
    removeObject: .table, .numbers
endproc
