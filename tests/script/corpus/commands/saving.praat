# Each way of saving an object gives the same object back.
Text writing preferences: "UTF-8"
Text reading preferences: "UTF-8"
Text reading settings: "UTF-8"
Text writing settings: "UTF-8"
original = Create formant table (Weenink 1985)
Save as text file: "long.Table"
@compare: "long"
Write to text file... older-long.Table
@compare: "older-long"
Save as short text file: "short.Table"
@compare: "short"
Write to short text file... older-short.Table
@compare: "older-short"
Save as binary file: "binary.Table"
@compare: "binary"
Write to binary file... older-binary.Table
@compare: "older-binary"

procedure compare: .name$
    .again = Read from file: .name$ + ".Table"
    appendInfoLine: selected$ (), ": ", objectsAreIdentical (original, .again)
    selectObject: original
endproc
