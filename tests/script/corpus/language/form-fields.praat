execute parts/remarks.script 5500_(=female) "0 (= auto)" "75 Hz" b.txt
runScript: "parts/remarks.script", 5000, 0, 7.5, "b.txt"
runScript: "parts/vectors.script", {0.5, -1}, "4000 4500", {3}
