include parts/greet.proc
@greet: "main"
runScript: "parts/fields.script", 1.5, 2, -3, 4, "w", "a b", "c d", "yes", "Two", "Second one"
execute parts/fields.script 0.5 1 0 1 w "a b" "" 0 One First one
appendInfoLine: variableExists ("count")
