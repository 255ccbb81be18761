@one: 1, 2
call three x
from = 1
to = 2
printline 'from' 'to'
endeditor
writeFileLine: "plain.tmp", "printline no form"
execute plain.tmp 1 2
writeFileLine: "quit.tmp", "Quit"
runScript: "quit.tmp"
printline never

procedure one: .a
    appendInfoLine: .a
endproc
procedure three a$ b$ c$
    printline ['a$'] ['b$'] ['c$']
endproc
