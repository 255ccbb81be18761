# hash
; semicolon
! bang
appendInfoLine: "a"
    ... + "b",
    ...1 ; trailing
printline one
... two ; kept
