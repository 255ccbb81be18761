# Empty objects: their names, sizes and first contents.
writeInfoLine: "empty objects"
Create PatternList: "points", 2, 3
appendInfoLine: selected$ ()
Get number of patterns
Get pattern size
Get value: 3, 2
Create Pattern... older 4 1
appendInfoLine: selected$ ()
Get pattern size
Create Categories: "labels"
appendInfoLine: selected$ ()
Get number of categories
Create TableOfReal: "real", 2, 3
appendInfoLine: selected$ ()
Get number of rows
Get number of columns
Get value: 2, 3
Create Table with column names: "named", 2, "vowel F1  F2"
appendInfoLine: selected$ ()
List: "yes"
Create Table with column names... dotted 0 speaker vowel F1
List... no
Create Table with column names: "vector", 0, {"first formant", "F2"}
List: "no"
Create Table with column names: "commas", 0, "F1,Hz F2,Hz"
List: "no"
Create Table without column names: "unnamed", 1, 2
appendInfoLine: selected$ ()
List: "no"
Create Table: "older", 0, 3
Get number of columns
asserterror Cannot create table without columns.
Create Table with column names: "none", 1, ""
