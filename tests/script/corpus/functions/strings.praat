s$ = "hello"
appendInfoLine: length ("ɑː"), left$ (s$), left$ (s$, 2), "|", left$ (s$, -1), "|", right$ (s$), right$ (s$, 9), right$ (s$, 0)
appendInfoLine: mid$ (s$, 2), "|", mid$ (s$, 2, 3), "|", mid$ (s$, 0, 2), "|", mid$ (s$, 4, 9), "|", mid$ (s$, 9, 1)
appendInfoLine: index (s$, "l"), rindex (s$, "l"), index (s$, "x"), startsWith (s$, "he"), endsWith (s$, "he")
appendInfoLine: replace$ ("aaa", "a", "b", 2), replace$ ("aaa", "a", "", 0), replace$ ("aaa", "", "b", 0), replace$ ("", "", "b", 0)
appendInfoLine: number ("12abc"), number ("abc"), number (" 5%"), " ", number ("1e3"), number (".5")
appendInfoLine: unicode$ (593), unicode ("a"), length (date$ ()), size (splitByWhitespace$# (" a  b "))
