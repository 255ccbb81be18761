for i to 5
    gain [i] = i / 10
    gain ["a,b", -i] = i
endfor
Create Sound from formula: "s", 1, 0, 1, 5, ~ gain [col]
i = 2
Formula: ~ self + gain [i + 1] + gain ["a,b", -i]
Formula... self * gain[i]
Get value at sample number... 1 gain["a,b",-3]
Create simple Matrix: "m", 2, 2, ~ row * col
appendInfoLine: Matrix_m (1.5, 1.5), " ", Matrix_m (2.5, 1), " ", object ("Matrix m", 9, 9)
Formula: ~ self (x - 0.25, y) + self (x)
row# = Get all values in row... 2
appendInfoLine: row#
Create formant table (Peterson & Barney 1952)
Collapse rows: {"Type"}, empty$# (0), {"F1", "F2"}, empty$# (0), empty$# (0), empty$# (0)
List: "no"
asynchronous nocheck Play
first = Create Sound from formula: "first", 1, 0, 1, 5, ~ 1
Copy: "second"
Multiply... selected("Sound")-first+numberOfSelected()
Add... variableExists ("first")
Formula: ~ self + selected () - first
Get value at sample number... "numberOfSelected (""Sound"")" 1
writeFile: "a.phn", "0 1600 h#", newline$, "1600 3200 aa", newline$
Read from file: "a.phn"
appendInfoLine: selected$ ()
