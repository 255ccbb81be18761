# Saving tables as plain text, and reading them back.
createDirectory: "saved"
table = Create Table with column names: "table", 3, "vowel F1 note"
Formula: "vowel", "mid$ (""iɛa"", row, 1)"
Formula: "F1", "1000 / row"
Set string value: 2, "note", "creaky,short;low"

Save as tab-separated file: "saved/tabs.txt"
Write to table file... saved/older.txt
Save as table file: "saved/old.txt"
Save as comma-separated file: "saved/commas.csv"
Save as semicolon-separated file: "saved/semicolons.csv"
appendInfo: readFile$ ("saved/tabs.txt"), readFile$ ("saved/older.txt"), readFile$ ("saved/old.txt")
appendInfo: readFile$ ("saved/commas.csv"), readFile$ ("saved/semicolons.csv")
Read Table from tab-separated file: "saved/tabs.txt"
@show
Read Table from comma-separated file: "saved/commas.csv"
@show
Read Table from semicolon-separated file: "saved/semicolons.csv"
@show
Read Table from whitespace-separated file: "saved/tabs.txt"
@show
Read Table from table file... saved/older.txt
@show

selectObject: table
Remove column: "note"
Down to TableOfReal: "vowel"
Set value: 1, 1, undefined
Set row label (index): 3, ""
Save as headerless spreadsheet file: "saved/real.txt"
Write to headerless spreadsheet file... saved/real.txt
appendInfo: readFile$ ("saved/real.txt")
Read TableOfReal from headerless spreadsheet file: "saved/real.txt"
@showReal

# Quotes count only between commas or semicolons, and not in the first line.
n$ = newline$
writeFile: "saved/quotes.v2.csv", """a"",b", n$, """x,y"",""q""""r""", n$, """l", n$, "m"", z ", n$, n$
Read Table from comma-separated file: "saved/quotes.v2.csv"
@show
writeFile: "saved/quotes.txt", "a", tab$, "b", n$, """x", tab$, "y z""", n$, tab$, n$
Read Table from tab-separated file: "saved/quotes.txt"
@show
writeFile: "saved/wrapped.txt", "a b  c", n$, "1 2", n$, " 3", n$, n$, "4 5 6"
Read Table from whitespace-separated file: "saved/wrapped.txt"
@show
writeFile: "saved/odd.txt", "label x y", n$, "a 12ms 50%", n$, "b ? 1e3", n$
Read TableOfReal from headerless spreadsheet file: "saved/odd.txt"
@showReal
writeFile: "saved/matrix.txt", "1 .5", tab$, "-3e2", n$, "4 5 nan", n$, n$
Read Matrix from raw text file: "saved/matrix.txt"
appendInfoLine: selected$ ()
To TableOfReal
@showReal

writeFile: "saved/lines.txt", "one", n$, n$, " three ", n$
Read Strings from raw text file: "saved/lines.txt"
@showStrings

createDirectory: "saved/folder.txt"
writeFile: "saved/.hidden.txt", "x"
writeFile: "saved/Zed[1].csv", "x"
Create Strings as file list: "all", "saved"
@showStrings
Create Strings as file list: "texts", "saved/o*.txt"
@showStrings
Create Strings as file list: "brackets", "saved/*[1]*"
@showStrings

procedure showReal
    appendInfoLine: selected$ ()
    To Table: "label"
    List: "no"
endproc

procedure show
    appendInfoLine: selected$ ()
    List: "yes"
endproc

procedure showStrings
    appendInfoLine: selected$ ()
    .count = Get number of strings
    for .i to .count
        Get string: .i
    endfor
endproc
