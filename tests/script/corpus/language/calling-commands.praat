t = do ("Create Table with column names...", "t", 2, "x y")
do ("Set numeric value...", 1, "x", 1 + 2)
Set string value... 2 y two words
Set numeric value... 2 "x" 2 * 4
appendInfoLine: do ("Get number of rows"), " ", do$ ("Get value...", 2, "y")
rows = noprogress Get number of rows
rows$ = nowarn Get number of rows
cell = Get value: 2, "y"
cells [1] = Get value... 1+1 x
appendInfoLine: rows, " ", rows$, " ", cell, " ", cells [1]
Get value: 1, "x"
