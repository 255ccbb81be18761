x = 5
x = nocheck readFile ("no-such-file")
x$ = nocheck readFile$ ("no-such-file")
x# = nocheck Get nothing
appendInfoLine: x, "[", x$, "]", size (x#)
table = noprogress do ("Create Table with column names...", "t", 2, "a")
rows [1] = nocheck nowarn noprogress Get number of rows
cell$ = nocheck Get value: 3, "a"
appendInfoLine: table, " ", rows [1], "[", cell$, "]"
