a = Create TableOfReal: "a", 1, 1
b = Create TableOfReal: "b", 2, 1
t = Create Table with column names: "odd name.txt", 1, "x"
appendInfoLine: a, b, t, " ", selected$ ()
selectObject: b, "TableOfReal a"
appendInfoLine: selected (), selected (-1), selected$ (2), selected$ ("TableOfReal", -1), selected# ()
plusObject: t
minusObject: a
appendInfoLine: numberOfSelected (), numberOfSelected ("Table"), selected ("Table"), selected# ("Table")
selectObject: {a, b}
appendInfoLine: numberOfSelected ()
select all
minus TableOfReal a
minus t
plus 'a'
appendInfoLine: selected# ()
select b
twin = Copy: "twin"
appendInfoLine: objectsAreIdentical (b, twin), objectsAreIdentical (a, twin)
Rename... new name
appendInfoLine: selected$ ()
Remove
removeObject: a, "TableOfReal b"
select all
appendInfoLine: selected# ()
selectObject ()
appendInfoLine: numberOfSelected ()
