appendInfoLine: 1 = 1, 1 == 2, 1 <> 2, 1 != 1, 1 < 2, 2 <= 2, 1 > 2, 2 >= 3
appendInfoLine: not 1 = 2, not 0 and 0, 2 and 3, 0 or 5, 1 or 0 and 0, 1 && 0 || 1, !0
appendInfoLine: if 1 < 2 then "yes" else "no" fi, if 0 then 1 else if 0 then 2 else 3 fi endif
