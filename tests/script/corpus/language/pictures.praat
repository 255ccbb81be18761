Erase all
Select outer viewport: 0, 6, 0, 4
Axes... 0 1 0 1
Black
Draw line: 0, 0, 1, 1
Marks top... 2 yes yes no
Text bottom: "yes", "F1"
printline nothing to see
