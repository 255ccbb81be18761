a = 3
x = evaluate ("a * 2")
x$ = evaluate$ ("""a"" + ""b""")
y = evaluate_nocheck ("1 +")
y$ = evaluate_nocheck$ ("1")
appendInfoLine: x, x$, y, "[", y$, "]"
appendInfoLine: hexadecimal$ (255, 4), " ", hexadecimal$ (255, 1), " ", hexadecimal$ (-1, 4)
appendInfoLine: between_by# (0, 10, 3), "|", between_by# (5, 1, 1), "|", between_count# (0, 10, 4)
m## = {{1, 2}, {3, 4}}
n## = {{1, 2}, {3, 5}}
appendInfoLine: mul_fast## (m##, n##), "|", mul_metal## (m##, n##)
appendInfoLine: mul_nt## (m##, n##), "|", mul_tn## (m##, n##), "|", mul_tt## (m##, n##)
appendInfoLine: rowInners# (m##, n##), "|", row# (m##, 2), "|", col# (m##, 2)
appendInfoLine: combine# ({1, 2}, 3, m##), "|", combine# (), "|", softmaxPerRow## (n## * 0)
appendInfoLine: randomBernoulli# ({0, 1}), "|", size (randomGamma# (3, 1, 1))
appendInfoLine: numberOfRows (randomGamma## (3, 2, 1, 1)), " ", randomInteger## (m##, 7, 7)
appendInfoLine: numbers# ({"1", "x", "2.5"}), "|", size (empty$# (3)), size (shuffle$# ({"a", "b"}))
names$# = {"b", "a10", "a9", "B", "a09", "a1.5", "a1.10", "a!"}
appendInfoLine: sort$# (names$#), "|", sort_numberAware$# (names$#)
appendInfoLine: index (names$#, "a9"), index (names$#, "c")
appendInfoLine: splitBy$# ("a, b,c", ", "), size (splitBy$# ("a,,", ",")), size (splitBy$# ("", ","))
appendInfoLine: size (date# ()), size (date_utc# ()), " ", length (date_iso$ ()), " ",
... length (date_utc$ ()), " ", length (date_utc_iso$ ())

createFolder: "new"
createFolder: "new/inner"
appendInfoLine: tryToWriteFile ("new/b.txt"), tryToAppendFile ("new/a.txt"), tryToWriteFile ("no/c")
appendInfoLine: fileNames$# ("new"), "|", fileNames$# ("new/a*"), "|", folderNames$# ("new/*")
setWorkingDirectory: "new"
appendInfoLine: fileNames$# ("*.txt"), "|", size (fileNames$# ("*.none"))
