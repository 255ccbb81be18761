appendInfoLine: abs (-2), " ", round (2.5), " ", round (-2.5), " ", floor (-1.5), " ", ceiling (1.2), " ", rectify (-1)
appendInfoLine: min (3, 1, 2), max (3, 1, 2), imin (2, 1, 1), imax (1, 3, 2), min ({3, 2}), imax (3, 3, 1), imin ({2, 1, 1}), max (undefined, 1)
x = min: 4, 5
appendInfoLine: x, (fixed$: pi, 2), sumOver (i to 3, i * i)
