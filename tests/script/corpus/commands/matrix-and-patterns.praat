Create TableOfReal: "grid", 4, 2
matrix = To Matrix
appendInfoLine: selected$ ()
Formula: "10 * row + col"
Set value: 4, 2, 0.25
Get number of rows
Get number of columns
Get value in cell: 4, 2
To TableOfReal
@show

selectObject: matrix
asserterror Number of rows should be a multiple of join factor
To PatternList: 3
To PatternList: 2
appendInfoLine: selected$ ()
Get number of patterns
Get pattern size
Get value: 2, 3
Get value: 3, 1
Get value: 1, 5

selectObject: matrix
To Pattern... 1
Set value: 1, 1, -1
Formula: "if row = 3 then self / 0 else self / 2 + x + y fi"
To Matrix
appendInfoLine: selected$ ()
To TableOfReal
@show

procedure show
    appendInfoLine: selected$ ()
    To Table: "label"
    List: "no"
endproc
