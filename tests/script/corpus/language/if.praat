for i to 5
    if i = 1
        printline one
    elsif i = 2
        if 0
            printline never
        else
            printline two
        endif
    elif i = 3 ; a comment
        printline three
    else
        if i = 4
            printline four
        endif
    endif
endfor
if 0
    this line is never read (
endif
