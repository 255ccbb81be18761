# Mean formants per vowel, in the style of 2005.
resultfile$ = "results.txt"
filedelete 'resultfile$'
Create formant table (Peterson & Barney 1952)
Rename... all data
Extract rows where column (number)... Speaker "less than" 4
n = Get number of rows
for i from 1 to n
	row = n + 1 - i
	v$ = Get value... 'row' Vowel
	if v$ <> "iy" & v$ <> "aa" | row = 1
		Remove row... 'row'
	endif
endfor
Insert row... 2
Remove row... 2
Sort rows... F1
n = Get number of rows
median = Get value... (n+2)/2 F1
echo 'n' rows, about 'median: 1' Hz
fappendinfo 'resultfile$'

fileappend "'resultfile$'" vowel
for f to 2
	fileappend "'resultfile$'" 'tab$'F'f'
endfor
fileappend 'resultfile$' 'newline$'
call means ("iy")
call means aa and the rest is ignored
call pair "a b" "c d"

text$ < 'resultfile$'
clearinfo
print 'text$'
text$ = info$ ()
printline 'text$'

procedure means (.vowel$)
	.vowel$ = replace_regex$ (.vowel$, "[^a-z]", "", 0)
	fileappend 'resultfile$' '.vowel$'
	for f to 2
		select = 0
		plus = 0
		for i to n
			v$ = Get value... i Vowel
			if v$ = .vowel$
				select += 1
				plus += Get value... 'i' F'f'
			endif
		endfor
		mean'f' = plus / select
		m = mean'f'
		fileappend 'resultfile$' 'tab$''m:1'
	endfor
	fileappend 'resultfile$'   ('select')'newline$'
endproc

procedure pair (.a$, .b$)
	printline <'.a$'> <'.b$'>
endproc
