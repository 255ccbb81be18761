table = Create Table with column names: "tokens", 4, "vowel F1 note"
Formula: "vowel", "mid$ (""iaia"", row, 1)"
Formula: "F1", "300 * row + 0.1"
Set string value: 2, "note", "12 ms"
Set string value: 3, "note", "50%"
Get number of rows
Get number of columns
Get column label: 2
Get column index: "F1"
Get column index: "F9"
Search column: "vowel", "a"
Search column: "vowel", "u"
Get mean: "F1"
Get standard deviation: "F1"
Get minimum: "F1"
Get maximum: "F1"
Get value: 2, "vowel"

# A cell is text. A numeric variable gets the number that it starts with.
for i to 3
    text$ = Get value: i, "note"
    number = Get value: i, "note"
    appendInfoLine: "<", text$, "> ", number
endfor

# In a column of text, cells count as their rank.
Get mean: "vowel"
Get maximum: "note"

asserterror there is no column named "F9".
Get value: 1, "F9"
Set numeric value: 3, "F1", undefined
asserterror the cell in row 3 of column “F1” is undefined.
Get mean: "F1"

Extract rows where: "row = 1"
Get standard deviation: "F1"
nowarn Extract rows where: "0"
Get mean: "F1"
Get minimum: "F1"
