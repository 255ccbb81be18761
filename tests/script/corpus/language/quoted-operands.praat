a1 = 7
for i to 2
	x = (i - 1.5) / 3
	y = 2 - 'x' * 'i' + 2 ^ 'x' + 'x' mod 2 - -'x'
	y += sqrt ('i')
	glued = 1'i' + 'i'0 + 'i'.5 + 'i''i' + 'x:1' + 'i'%
	if 'i' = 1
		y = y + a'i'
	endif
	printline 'y:12' 'glued:3'
endfor
Create Table with column names... t 1 1 i
Set numeric value... 1 1 5
i = 1
x = Get value... 1 'i'
printline 'x'
