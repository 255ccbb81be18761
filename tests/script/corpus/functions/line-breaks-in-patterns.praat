text$ = "a  b" + newline$ + "c"
appendInfoLine: replace_regex$ (text$, "\s+", "_", 0)
appendInfoLine: replace_regex$ (text$, "(?n\s+)", "_", 0)
appendInfoLine: replace_regex$ (text$, "[^a]", "_", 0)
appendInfoLine: replace_regex$ (text$, "\W", "_", 0), replace_regex$ (text$, "\D", "_", 0)
