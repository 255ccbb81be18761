# The built-in data: names, sizes, labels, and a checksum that depends on every cell's place.
Create iris data set
@describeReal
Create TableOfReal (Pols 1973): "no"
@describeReal
Create TableOfReal (Pols 1973): "yes"
@describeReal
Create TableOfReal (Van Nierop 1973): "no"
@describeReal
Create TableOfReal (Van Nierop 1973)... yes
@describeReal
Create TableOfReal (Weenink 1985): "Men"
@describeReal
Create TableOfReal (Weenink 1985): "Women"
@describeReal
Create TableOfReal (Weenink 1985)... Children
@describeReal
Create formant table (Peterson & Barney 1952)
@describeTable
Create formant table (Pols & Van Nierop 1973)
@describeTable
Create formant table (Weenink 1985)
@describeTable

procedure describeReal
    .rows = Get number of rows
    .columns = Get number of columns
    .first$ = Get row label: 4
    .last$ = Get row label: .rows
    appendInfoLine: selected$ (), ": ", .rows, " rows, labelled ", .first$, " and ", .last$
    Formula: "self * row"
    for .column to .columns
        .label$ = Get column label: .column
        Get column mean (label): .label$
    endfor
endproc

procedure describeTable
    appendInfoLine: selected$ ()
    Get number of rows
    Get mean: "F1"
    Get standard deviation: "F2"
    Get minimum: "F3"
    Get maximum: "Speaker"
    Extract rows where: "row mod 350 = 4"
    List: "no"
endproc
