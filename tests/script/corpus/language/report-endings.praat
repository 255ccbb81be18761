echo one'newline$'
printline two
Create Table with column names: "t", 0, "type n"
text$ = List: 0
appendInfoLine: replace$ (text$, newline$, "<NL>", 0)
text$ = Info
appendInfoLine: endsWith (text$, newline$)
