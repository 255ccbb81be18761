appendInfoLine: hash ("abc"), " ", hex$ ("ɛ"), " ", unhex$ (hex$ ("abc", 1), 1)
appendInfoLine: fixed$ (soundPressureToPhon (0.02, 8), 6), " ", soundPressureToPhon (0, 8)
appendInfoLine: peaks## ({1, 3, 2, 5, 1, 4}, 1, 0, 0)
a## = {{1, 2}, {3, 4}}
x# = solve# (a##, {5, 11})
x## = solve## (a##, a##)
y# = solveNonnegative# (a##, {5, 11}, 1000, 1e-9, 0)
appendInfoLine: fixed$ (x# [2], 6), " ", fixed$ (x## [1, 1], 6), " ", fixed$ (y# [2], 1)
