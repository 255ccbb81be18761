Create Table with column names: "table", 3, "vowel F1"
Formula: "vowel", "left$ (""ɛːɛ"", 1 + row mod 2)"
Formula: "F1", "row / 4"
@info
Down to TableOfReal: "vowel"
@info
To PatternList and Categories: 0, 0, 0, 0
patterns = selected ("PatternList")
labels = selected ("Categories")
selectObject: patterns
@info
selectObject: patterns - 1
To Matrix
@info
selectObject: labels
@info
To Strings
@info
answers = Create Categories: "answers"
Append category: "ɛ"
Append category: "a"
Append category: "i"
plusObject: labels
To Confusion
@info
Formula: "0"
@info

procedure info
    .text$ = Info
    appendInfoLine: replace_regex$ (.text$, "Date: .*", "Date", 1)
endproc
