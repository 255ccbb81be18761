for i from 2 to 3
    for j to i
        print 'i''j' 
    endfor
endfor
printline 'i' 'j'
for k from 5 to 2
    printline never
endfor
last = 3
for m to last
    last = 2
endfor
for half from 0.5 to 2
    print 'half' 
endfor
printline 'k' 'm'
while m > 0
    m -= 2
endwhile
repeat
    k += 1
until k > 0
printline 'm' 'k'
