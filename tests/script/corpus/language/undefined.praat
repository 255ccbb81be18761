u = undefined
appendInfoLine: 1 / 0, " ", 5 mod 0, " ", 5 div 0, " ", (-8)^(1/3), " ", u^0, " ", u + 1, " ", 1e308 * 10
appendInfoLine: u = u, u <> u, u < 1, u > 1, u <= u, u >= u, u <> 1, 1 >= u, 1 <= u, 1e308 * 10 = u
appendInfoLine: not u, " ", u and 1, " ", if u then 1 else 2 fi
