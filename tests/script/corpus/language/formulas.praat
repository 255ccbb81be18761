t = Create Table with column names: "t", 3, "x"
Formula... x row
shift = 5
r = Create TableOfReal: "r", 3, 2
@fill: 2
Formula: ~ if row > 1 then self + TableOfReal_r [row - 1, col] else self + shift fi
Formula: ~ self + self [1] / ncol
appendInfoLine: object [r, 1, 1], " ", object [r, 3, 1], " ", object [r, 3, 2]
To Matrix
Formula: ~ self [col - 1] + x + y + nrow
appendInfoLine: Matrix_r [3, 2], " ", Matrix_r.xmin, " ", Matrix_r.nx, " ", Matrix_r [9, 9]
row = 1
asserterror is ambiguous
Formula: ~ row
procedure fill: .factor
    Formula: ~ .factor * object [t, row, "x"] + col
endproc
