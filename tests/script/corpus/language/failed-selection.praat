# What is selected after a selection that fails, and so what a `Remove` would take.
a = Create Table with column names: "a", 1, "x"
b = Create Table with column names: "b", 1, "x"
procedure show: .what$
    appendInfoLine: .what$, ": ", selected# ()
    selectObject: b
endproc
nocheck selectObject: "Table old"
@show: "by name"
nocheck selectObject: a, 99
@show: "the last one is unknown"
nocheck selectObject: 99, a
@show: "the first one is unknown"
nocheck selectObject: { a, 99 }
@show: "a vector"
nocheck selectObject: unknown
@show: "an unknown variable"
nocheck select Table old
@show: "old style"
nocheck plusObject: 99, a
@show: "plus"
nocheck minusObject: 99, b
@show: "minus"
nocheck removeObject: 99, a
select all
@show: "remove"
