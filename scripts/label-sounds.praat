# From recordings to labelled TextGrids: measure the vowels of some speakers, train a classifier
# on them, and write its answers for a new speaker to a tier of their own.
#
# It needs Parselmouth: in a clone of knnpraat, pip install ".[praat]"
# It synthesises its recordings. For your own, drop @synthesise and @cleanUp, and set folder$.

folder$ = "label-sounds-files"
numberOfSpeakers = 5

@synthesise

# Train on all speakers but the last.
for speaker to numberOfSpeakers - 1
    @measure: "speaker" + string$ (speaker)
    measured [speaker] = measure.table
    removeObject: measure.grid
endfor
selectObject: measured [1]
for speaker from 2 to numberOfSpeakers - 1
    plusObject: measured [speaker]
endfor
Append
@toPatterns
knn = To KNN Classifier: "vowels", "Sequential"
size = Get size of instance base
writeInfoLine: "Trained on ", size, " vowels of ", numberOfSpeakers - 1, " speakers."

# Classify the vowels of the last one.
name$ = "speaker" + string$ (numberOfSpeakers)
@measure: name$
selectObject: measure.table
@toPatterns
selectObject: knn, selected ("PatternList")
To Categories: 3, "Flat"
answers = To Strings

selectObject: measure.grid
Duplicate tier: 1, 2, "predicted"
for vowel to measure.count
    selectObject: answers
    answer$ = Get string: vowel
    selectObject: measure.grid
    Set interval text: 2, measure.interval [vowel], answer$
endfor
Save as text file: folder$ + "/" + name$ + ".TextGrid"

# Show both tiers, as the file now has them.
Read from file: folder$ + "/" + name$ + ".TextGrid"
for tier to 2
    tier$ = Get tier name: tier
    appendInfo: tier$, ":"
    for vowel to measure.count
        label$ = Get label of interval: tier, measure.interval [vowel]
        appendInfo: " ", label$
    endfor
    appendInfoLine: ""
endfor

@cleanUp

# A Table with the label, F1 and F2 of each labelled interval in the first tier.
procedure measure: .name$
    .sound = Read from file: folder$ + "/" + .name$ + ".wav"
    .formant = To Formant (burg): 0, 5, 5000, 0.025, 50
    .table = Create Table with column names: .name$, 0, "vowel F1 F2"
    .grid = Read from file: folder$ + "/" + .name$ + ".TextGrid"
    .intervals = Get number of intervals: 1
    .count = 0
    for .i to .intervals
        selectObject: .grid
        .label$ = Get label of interval: 1, .i
        if .label$ <> ""
            .start = Get start time of interval: 1, .i
            .end = Get end time of interval: 1, .i
            .edge = (.end - .start) / 4
            .count += 1
            .interval [.count] = .i
            selectObject: .table
            Append row
            Set string value: .count, "vowel", .label$
            for .n to 2
                selectObject: .formant
                .hertz = Get quantile: .n, .start + .edge, .end - .edge, "hertz", 0.5
                selectObject: .table
                Set numeric value: .count, "F" + string$ (.n), .hertz
            endfor
        endif
    endfor
    removeObject: .sound, .formant
endproc

# From the selected Table to a PatternList and a Categories.
procedure toPatterns
    Down to TableOfReal: "vowel"
    To PatternList and Categories: 0, 0, 0, 0
endproc

# A WAV file and a TextGrid for each speaker: five vowels, with pauses between them.
procedure synthesise
    .vowels$ = "ieaou"
    .f1# = { 280, 440, 780, 480, 310 }
    .f2# = { 2250, 1900, 1300, 950, 720 }
    .scale# = { 0.94, 0.98, 1.02, 1.06, 1 }
    createFolder: folder$
    for .speaker to numberOfSpeakers
        .scale = .scale# [.speaker]
        .sound = Create Sound from formula: "speech", 1, 0, 1.6, 16000, ~ 0
        .grid = To TextGrid: "vowel", ""
        for .i to 5
            .start = 0.3 * .i - 0.2
            .klatt = Create KlattGrid from vowel: "vowel", 0.2, 110 * .scale,
            ... .f1# [.i] * .scale, 50, .f2# [.i] * .scale, 70, 2800, 100, 3600, 0.05, 1000
            .vowel = To Sound
            selectObject: .sound
            Formula (part): .start, .start + 0.2, 1, 1, ~ 0.9 * Sound_vowel (x - .start)
            selectObject: .grid
            Insert boundary: 1, .start
            Insert boundary: 1, .start + 0.2
            Set interval text: 1, 2 * .i, mid$ (.vowels$, .i, 1)
            removeObject: .klatt, .vowel
        endfor
        .file$ = folder$ + "/speaker" + string$ (.speaker)
        Save as text file: .file$ + ".TextGrid"
        selectObject: .sound
        Save as WAV file: .file$ + ".wav"
        removeObject: .sound, .grid
    endfor
endproc

procedure cleanUp
    for .speaker to numberOfSpeakers
        deleteFile: folder$ + "/speaker" + string$ (.speaker) + ".wav"
        deleteFile: folder$ + "/speaker" + string$ (.speaker) + ".TextGrid"
    endfor
    deleteFile: folder$
endproc
