t = Create Table with column names: "t", 2, "x word"
Formula: "x", "row * 10"
Formula: "word", ~ "w" + self$ [row, "x"]
appendInfoLine: object [t, 2, "x"], object$ [t, 1, "word"], object [t, 1, 2], object ["Table t", 1, 1]
appendInfoLine: object [t].nrow, object [t].ncol, object [t].col$ [2], Object_'t'.nrow, Table_t.col$ [1]
appendInfoLine: Object_'t' [1, "x"], Table_t [2, 1], Table_t$ [2, "word"], Object_'t'$ [1, 2]
r = Create TableOfReal: "r", 2, 2
Set row label (index): 2, "low"
Set column label (index): 1, "F1"
Formula: ~ 10 * row + col
appendInfoLine: object [r, "low", "F1"], object [r].row$ [2], object [r, 3, 1]
