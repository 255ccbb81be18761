m## = {{1, 2}, {3, 4}}
m## [2, 1] = 0
appendInfoLine: m##
appendInfoLine: m## * 2 + m##
m## ~ 10 * row + col
appendInfoLine: m## [2, 1], " ", numberOfRows (m##), numberOfColumns (zero## (2, 3))
