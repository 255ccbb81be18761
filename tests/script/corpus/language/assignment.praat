x = 10
x += 5
x -= 3
x *= 2
x /= 8
text_Of.it2$ = "dots and capitals"
y=x*2;no spaces
appendInfoLine: x, " ", y, " ", text_Of.it2$
appendInfoLine: variableExists ("x"), variableExists ("x$"), variableExists ("tab$")
