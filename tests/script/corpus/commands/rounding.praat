# Means and deviations agree to the last digit, which depends on where the sums are rounded.
for n to 12
    t = Create Table with column names: "t", 2 + n * 7 mod 90, "x y"
    Formula: "x", "sqrt (row * n + 0.3) * 100 / 7"
    Formula: "y", "(row * 7919 * n) mod 1013 / 10"
    Get mean: "x"
    Get mean: "y"
    Get standard deviation: "x"
    Get standard deviation: "y"
    Down to TableOfReal: ""
    Get column mean (index): 1
    Standardize columns
    Get value: 1, 1
    Get value: 2, 2
endfor
