clearinfo
echo  first
print a
printtab
print b
printline
printline = signs ==
writeInfo: "x"
appendInfo: 1, 2
appendInfoLine ()
writeInfoLine ("y", 3)
