table = Create Table with column names: "tokens", 4, "vowel F1 F2"
Formula: "vowel", "mid$ (""iaia"", row, 1)"
Formula: "F1", "row * 1.5"
Set numeric value: 2, "F2", 7

Extract rows where: "self [""F1""] > 2 and self$ [""vowel""] = ""a"""
@show
Extract rows where: "col = 1 and self$ = ""i"""
@show
Extract rows where column (text): "vowel", "is equal to", "a"
@show
Extract rows where column (text): "vowel", "is not equal to", "long a.wav"
@show
@compare: "F1", "equal to", 3
@compare: "F1", "less than", 3
@compare: "F1", "less than or equal to", 3
@compare: "F1", "greater than", 2.5
@compare: "F1", "greater than or equal to", 4.5
@compare: "F2", "not equal to", 7
@compare: "F2", "less than", 8
Extract rows where column... F1 "greater than" 5
@show
Select rows where column... F1 "less than" 2
@show

Copy: "more"
Formula: "F2", "row"
plusObject: table
Append
@show

Down to TableOfReal: "vowel"
@showReal
Down to TableOfReal: ""
@showReal
Down to TableOfReal: "absent"
@showReal

procedure compare: .column$, .criterion$, .number
    Extract rows where column (number): .column$, .criterion$, .number
    @show
endproc

procedure show
    appendInfoLine: selected$ ()
    List: "no"
    selectObject: table
endproc

procedure showReal
    appendInfoLine: selected$ ()
    To Table: "label"
    @show
endproc
