Create Table with column names: "t", 3, {"g", "v"}
Formula: "v", ~ row * 1.5
Set string value: 1, "g", "a,b ""q"""
Set string value: 2, "g", "say ""a"""
Get sum: "v"
Save as comma-separated file: "t.tmp"
appendInfo: readFile$ ("t.tmp")
Read Strings from raw text file: "t.tmp"
lines$# = List all strings
appendInfoLine: size (lines$#), " ", lines$# [1], " ", Strings_t$ [4]
Create iris data set
Extract rows by number: {1, 51}
Extract columns by number: {4, 2}
Extract row ranges: {2}
Get value: 1, 1
