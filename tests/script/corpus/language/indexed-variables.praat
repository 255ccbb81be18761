for i to 3
    square [i] = i * i
    name$ [i] = "n" + string$ (i)
endfor
grid [1, 2] = 3
grid [1, 2] += 1
sound$ ["dog"] = "woof"
count ["a]b"] = 7
square [square [2]] = 16
appendInfoLine: square [3], name$ [2], grid [1, 2], sound$ ["d" + "og"], count ["a]b"], square [4]
printline 'square[2]' 'sound$["dog"]' 'grid[1,2]'
