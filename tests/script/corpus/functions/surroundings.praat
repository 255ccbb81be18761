stopwatch
elapsed = stopwatch
appendInfoLine: elapsed >= 0, windows + macintosh + unix, praatVersion >= 6109, left$ (praatVersion$, 2)
appendInfoLine: environment$ ("NO_SUCH_VARIABLE"), length (homeDirectory$) > 0, length (temporaryDirectory$) > 0
