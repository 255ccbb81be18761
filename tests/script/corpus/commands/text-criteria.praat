table = Create Table with column names: "texts", 7, "row text"
Formula: "row", "row"
Set string value: 1, "text", "a b"
Set string value: 2, "text", "c-a,b"
Set string value: 3, "text", "ab c"
Set string value: 4, "text", "c_a"
Set string value: 5, "text", "éa 1a."
Set string value: 6, "text", "a"

@try: "is equal to"
@try: "is not equal to"
@try: "contains"
@try: "does not contain"
@try: "starts with"
@try: "does not start with"
@try: "ends with"
@try: "does not end with"
@tryBothWays: "a word equal to"
@tryBothWays: "a word starting with"
@tryBothWays: "a word ending with"
@tryBothWays: "ink equal to"
@tryBothWays: "ink starting with"
@tryBothWays: "ink ending with"
@rows: "matches (regex)", "^[ab]+ "
@rows: "matches (regex)", "\d|_"
@rows: "matches (regex)", "<a>"
@rows: "matches (regex)", "^\l\l "

procedure tryBothWays: .what$
    @try: "contains " + .what$
    @try: "does not contain " + .what$
endproc

procedure try: .criterion$
    @rows: .criterion$, "a"
    @rows: .criterion$, "a."
    @rows: .criterion$, ""
endproc

procedure rows: .criterion$, .text$
    selectObject: table
    nowarn Extract rows where column (text): "text", .criterion$, .text$
    .count = Get number of rows
    .line$ = .criterion$ + " <" + .text$ + ">:"
    for .row to .count
        .number$ = Get value: .row, "row"
        .line$ += " " + .number$
    endfor
    appendInfoLine: .line$
    Remove
endproc
