real = Create TableOfReal: "real", 4, 3
Formula: "10 * row + col"
Set row label (index): 1, "ia"
Set row label (index): 2, "a"
Set row label (index): 3, "i"
Set column label (index): 1, "F1"

Extract row ranges: "4:2 1 1"
@show
Extract row ranges... 2 : 3
@show
Extract column ranges: "3 1:2"
@show
Extract rows where: "self mod 11 = 0"
@show
Extract rows where label: "starts with", "i"
@show
asserterror No row matches this criterion
Extract rows where label: "is equal to", "u"

Copy: "more"
Set column label (index): 2, "F2"
plusObject: real
Append
@show
narrow = Extract column ranges: "1"
plusObject: real
asserterror Numbers of columns do not match
Append

selectObject: real
To PatternList and Categories: 0, 0, 0, 0
@rejoin
To Pattern and Categories... 2 3 2 0
@rejoin
Split into Pattern and Categories... 3 0 0 1
@rejoin
asserterror Invalid row selection
To PatternList and Categories: 3, 2, 0, 0
asserterror Invalid column selection
To PatternList and Categories: 0, 0, 1, 9

procedure rejoin
    appendInfoLine: selected$ (1), ", ", selected$ (2)
    To TableOfReal
    @show
endproc

procedure show
    appendInfoLine: selected$ ()
    To Table: "label"
    List: "no"
    selectObject: real
endproc
