text$ = "Size: 12 rows" + newline$ + "Share: 1/4, or 25%" + newline$ + "Name:  two words"
appendInfoLine: extractNumber (text$, "Size:"), " ", extractNumber (text$, "Share:"), " ", extractNumber (text$, "or")
appendInfoLine: extractNumber (text$, "Name:"), extractNumber (text$, "none"), extractNumber ("7 up", "")
appendInfoLine: extractWord$ (text$, "Name:"), "|", extractLine$ (text$, "Size:"), "|", extractWord$ (text$, "none")
