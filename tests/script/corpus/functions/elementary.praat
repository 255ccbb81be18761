for i to 3
    x = (i - 2) * 0.75 + 0.25
    @show: {sqrt (x), exp (x), ln (x), log2 (x), log10 (x), sin (x), cos (x), tan (x)}
    @show: {arcsin (x), arccos (x), arctan (x), arctan2 (x, 2), sinh (x), cosh (x), tanh (x)}
    @show: {arcsinh (x), arccosh (x), arctanh (x), sinc (x), sincpi (x / 2), sigmoid (x), invSigmoid (x)}
endfor
appendInfoLine: ln (0), exp (1000), " ", log2 (8), " ", sinc (0)
include parts/show.proc
