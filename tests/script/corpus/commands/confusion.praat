truth = Create Categories: "truth"
answers = Create Categories: "answers"
for i to 7
    selectObject: truth
    Append category: mid$ ("ɛaBaiaa", i, 1)
    selectObject: answers
    Append category: mid$ ("iiBaiua", i, 1)
endfor
plusObject: truth
confusion = To Confusion
appendInfoLine: selected$ ()
Get fraction correct
Get value (labels): "a", "i"
Get stimulus sum: "a"
Get response sum: "i"
Get grand sum
asserterror There is no "u" row label.
Get stimulus sum: "u"

# A Confusion is a kind of TableOfReal.
Get value: 2, 2
To Table: "truth"
List: "no"
selectObject: confusion
Extract row ranges: "1"
appendInfoLine: selected$ ()
selectObject: confusion
To TableOfReal
appendInfoLine: selected$ ()
selectObject: confusion
Remove row (index): 1
appendInfoLine: selected$ ()
Get fraction correct
Formula: "0"
Get fraction correct
