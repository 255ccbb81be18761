table = Create Table with column names: "tokens", 0, "vowel F1"
for i to 4
    Append row
    Set string value: i, "vowel", mid$ ("iɛia", i, 1)
    Set numeric value: i, "F1", 1000 / (i + 2)
endfor
Append column: "F2"
Insert column: 1, "speaker"
Insert row: 1
Insert row: 6
List: "yes"
Remove row: 6
Remove row: 1
Set column label (index): 1, "who"
Set column label (label): "F2", "F 2"
Formula: "who", "if row > 2 then ""Ann"" else ""Bo"" fi"
Formula: "F 2", "self"
List: "no"

# Each cell sees the new values of the cells before it.
Formula (column range): "F1", "F 2", "if row = 1 then col else self [row - 1, 4] * 3 + col fi"
List: "no"
Formula (column range): "F 2", "F1", "0"
Sort rows: "vowel who"
List: "no"

# Numbers sort as numbers, unless the column holds text too.
Sort rows: {"F 2", "F1"}
List: "no"
Set string value: 1, "F1", "low"
Sort rows: "F1"
List: "no"

Formula: "F1", "row"
Randomize rows
Sort rows: "F1"
Remove column: "vowel"
List: "no"
