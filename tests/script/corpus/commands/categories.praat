truth = Create Categories: "truth"
answers = Create Categories: "answers"
plusObject: truth
Get fraction different
for i to 6
    selectObject: truth
    Append category: mid$ ("ɛaBaia", i, 1)
    selectObject: answers
    Append 1 category: mid$ ("ɛiBaiu", i, 1)
endfor
Get number of categories
To unique Categories
@show

selectObject: truth, answers
Get number of differences
Get fraction different
Join
@show
To Categories
@show

selectObject: truth
Append category: "one more"
plusObject: answers
asserterror The two lists should have equal sizes
Get number of differences

procedure show
    appendInfoLine: selected$ ()
    To Strings
    appendInfoLine: selected$ ()
    Get number of strings
    .count = Get number of strings
    for .i to .count + 1
        Get string: .i
    endfor
endproc
