# A Dissimilarity and the Configurations made from it are kinds of TableOfReal.
writeFileLine: "sides.txt", "File type = ""ooTextFile""", newline$, "Object class = ""Dissimilarity""",
... newline$, "4 ""a"" ""b"" ""c"" ""d"" 4",
... " ""a"" 0 3 4 5 ""b"" 3 0 5 4 ""c"" 4 5 0 3 ""d"" 5 4 3 0"
sides = Read from file: "sides.txt"
Get value: 1, 4
To Configuration (monotone mds): 2, "Primary approach", 1e-5, 50, 1
@show
To Configuration (absolute mds): 2, 1e-5, 50, 1
@show
To Configuration (ratio mds): 2, 1e-5, 50, 1
@show
To Configuration (interval mds): 1, 1e-5, 50, 1
@show

procedure show
    appendInfoLine: selected$ ()
    Get number of columns
    Get row label: 3
    Extract column ranges: "1"
    appendInfoLine: selected$ ()
    selectObject: sides
endproc
