pause Nobody is there
pauseScript: "to click"
runScript: "parts/leave.script"
printline still here
exitScript ()
printline never
