a = 0.123456
zero = 0
u = undefined
s$ = "x"
printline 'a' 'a:2' 'a:0' 'a:2%' 'a:0%' 'zero:2' 'zero:2%' 'u:2' 's$'
printline it's 's$', 'unknown' and ''s$'' 'pi'
for i to 2
    value'i' = i * 10
    word'i'$ = "w'i'"
endfor
line$ = "printline from a variable"
'line$'
printline 'value1' 'value2' 'word2$''tab$'|
