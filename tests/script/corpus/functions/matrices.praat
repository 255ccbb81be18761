m## = {{1, 2}, {3, 4}}
appendInfoLine: transpose## (m##)
appendInfoLine: mul## (m##, m##)
appendInfoLine: outer## ({1, 2}, {3, 4})
appendInfoLine: mul# (m##, {1, 1}), "|", mul# ({1, 1}, m##), "|", rowSums# (m##), "|", columnSums# (m##)
