v# = {1, 2, 6}
appendInfoLine: size (v#), " ", sum (v#), " ", mean (v#), " ", stdev (v#), " ", center (v#), " ", inner (v#, v#)
appendInfoLine: norm ({3, 4}), " ", norm ({3, -4}, 1), "|", zero# (2), "|", repeat# ({1, 2}, 2)
appendInfoLine: linear# (0, 1, 3), "|", linear# (0, 1, 2, 1), "|", to# (3), "|", from_to# (2, 4)
appendInfoLine: from_to_by# (1, 2, 0.5), "|", from_to_count# (0, 1, 3), "|", softmax# ({0, 0})
appendInfoLine: abs# ({-1, 2}), "|", round# ({1.5}), "|", exp# ({0}), "|", sigmoid# ({0}), "|", rectify# ({-1, 1})
