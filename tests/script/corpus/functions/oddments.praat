writeInfoLine: number ("1e"), " ", number ("1e+"), " ", number ("12ea"), " ", number ("1e3e")
appendInfoLine: backslashTrigraphsToUnicode$ ("\sh\ic\ng \ct\:f"), unicodeToBackslashTrigraphs$ (" a")
appendInfoLine: fixed$ (lnBeta (2, 3), 6), " ", randomGamma (2, 1000) < 1
sleep (0.001)
Create TableOfReal: "a.wav", 2, 1
Formula: ~ row + 2 * Self [1, 1]
Copy: ""
appendInfoLine: selected$ (), " ", object [selected (), 2, 1]
Get number of rows
appendInfo: info$ ()
