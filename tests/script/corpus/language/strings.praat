a$ = "say ""hi"""
a$ += "!"
appendInfoLine: a$, " ", "hello.wav" - ".wav", " ", "hello" - "x", " ", "ɑ" + "ː"
appendInfoLine: "a" < "b", "a" = "A", "B" < "a", "a" <> "b", "ab" >= "a", tab$, "a;b" ; a comment
