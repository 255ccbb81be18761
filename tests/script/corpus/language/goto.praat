n = 0
label again
n += 1
goto again n < 3
for i to 10
    if i = 4
        goto out
    endif
endfor
label out
printline 'n' 'i'
