appendInfoLine: 1 + 2 * 3, " ", (1 + 2) * 3, " ", 12 / 2 / 3, " ", 10 - 3 - 2
appendInfoLine: -(2)^2, " ", 2^-1, " ", 2^3^2, " ", (-2)^2, " ", 0^0, " ", 2**3
appendInfoLine: -7 div 2, " ", -7 mod 2, " ", 7 mod -2, " ", 7 div 2 * 2, " ", 2 * 7 mod 4, " ", 5.5 mod 2
appendInfoLine: 1e3, " ", 5., " ", 10%, " ", 0x10, " ", pi, " ", e, " ", - - 3
