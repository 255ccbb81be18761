@add: 1, 2
@add (add.sum, 4)
@bare
@countDown: 3
@first: {7, 8}, "v"
appendInfoLine: add.sum, " ", bare.table [1], " ", global
procedure add: .a, .b
    .sum = .a + .b
    printline '.a' + '.b' = '.sum'
endproc
procedure bare ()
    .table [1] = 4
    global = variableExists (".table[1]")
    for .i to 2
        @add: .i, .table [1]
    endfor
endproc
procedure countDown: .n
    if .n > 0
        print '.n' 
        @countDown: .n - 1
    endif
endproc
procedure first (.v#, .name$)
    appendInfoLine: .name$, .v# [1]
endproc
