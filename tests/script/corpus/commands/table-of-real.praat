real = Create TableOfReal: "real", 3, 3
Formula: "row * row + col / 3"
Set row label (index): 1, "long a"
Set row label (index): 2, "i"
Set row label (index): 9, "nowhere"
Set column label (index): 1, "F1"
Set column label (index): 9, "nowhere"
Set value: 3, 3, undefined
@show
Get value: 2, 1
Get value: 3, 3
Get row label: 1
Get row label: 3
Get column label: 1
Get row index: "i"
Get row index: ""
Get column index: "F1"
Get column index: "F9"
Get column mean (index): 2
Get column mean (index): 3
Get column mean (label): "F1"

Copy: "scores"
Standardize columns
@show
Formula: "5"
Standardize columns
@show
Remove row (index): 2
Remove column (index): 2
Formula: "if row = 1 then col else self [row - 1, col] / (col - 1) fi"
@show
Remove row (index): 2
Standardize columns
@show
Remove column (index): 1
asserterror Cannot remove the only column.
Remove column (index): 1
asserterror Found a string expression instead of a numeric expression
Formula: """text"""

procedure show
    .real = selected ()
    To Table: "label"
    List: "no"
    selectObject: .real
endproc
