appendInfoLine: 0.1 + 0.2, " ", 1 / 3, " ", 1e15, " ", 123456789012345, " ", 1e-5, " ", 0 * -1, " ", 2^70
appendInfoLine: fixed$ (0, 2), " ", fixed$ (0.00012, 2), " ", fixed$ (-0.5, 0), " ", fixed$ (2.5, 0)
appendInfoLine: fixed$ (1e20, 2), " ", fixed$ (0.096, 1), " ", fixed$ (undefined, 1), " ", string$ (1e100)
appendInfoLine: percent$ (0, 1), " ", percent$ (0.00001, 1), " ", percent$ (0.8468, 1), " ", percent$ (undefined, 1)
