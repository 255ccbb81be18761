v# = {1, 2.5, 3}
copy# = v#
copy# [1] = 9
v# += 1
v# [2] *= 2
appendInfoLine: v#, "|", copy#, "|", v# * 2, "|", v# - copy#, "|", v# / 2, "|", v# ^ 2
appendInfoLine: v# * copy#, "|", v# = v#, v# = copy#, "|", zero# (0), "|", v# [1.6]
v# ~ self + col
appendInfoLine: v#
words$# = {"a", "b c"}
appendInfoLine: words$# [2], size (words$#)
