assert 1 + 1 = 2
asserterror Unknown variable
x = nothing
asserterror Unknown function
x = nothing (1)
asserterror No object with number 7
selectObject: 7
asserterror No object with name
selectObject: "Table none"
asserterror stop 2
exitScript: "stop ", 2
nocheck selectObject: 7
nocheck Remove
printline done
