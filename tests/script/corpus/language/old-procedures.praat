call show "a ""b""" 1+2 the "rest" of it
call show word 4
call bare
procedure show word$ .n rest$
    printline 'word$'|'.n'|'rest$'|'show.n'
endproc
procedure bare
    printline bare
endproc
