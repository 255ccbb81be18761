text$ = "a b"
text$ > old file.txt
text$ >> old file.txt
fileappend "old file.txt" , and more'newline$'
back$ < old file.txt
print 'back$'
filedelete old file.txt
appendInfoLine: fileReadable ("old file.txt")
