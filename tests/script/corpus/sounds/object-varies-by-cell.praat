# Every way in which the object of a formula can differ from cell to cell.
spare = Create Sound from formula: "spare", 1, 0, 1, 4, "0"
Create Sound from formula: "s1", 1, 0, 1, 4, "99"
removeObject: spare
first = Create Sound from formula: "s1", 1, 0, 1, 4, "10 + col"
second = Create Sound from formula: "s2", 1, 0, 1, 4, "20 + col"
ids# = { first, second }
source [1] = first
source [2] = second
i = 1
Create Sound from formula: "mixed", 1, 0, 1, 2, "0"
@show: "object [ids# [col], col]"
@show: "object [first + col - 1, col]"
@show: "object [""Sound s"" + string$ (col), col]"
@show: "object (source [if x < 0.5 then 1 else 2 fi], 0.375)"
@show: "sumOver (i to 2, object [source [i], col])"
@show: "object [source [1 + (self > 33)], 4]"
Formula... object[source[3-col],col]
@show: "self"

procedure show: .formula$
    Formula: .formula$
    .left = Get value at sample number: 1, 1
    .right = Get value at sample number: 1, 2
    appendInfoLine: .left, " ", .right
endproc
