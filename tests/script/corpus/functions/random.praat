u = randomUniform (2, 3)
n = randomInteger (1, 3)
assert u >= 2 and u < 3 and (n = 1 or n = 2 or n = 3)
assert abs (mean (randomGauss# (10000, 5, 1)) - 5) < 0.1
assert abs (mean (randomInteger# (10000, 1, 3)) - 2) < 0.1
appendInfoLine: randomGauss (5, 0), randomInteger (4, 4), randomPoisson (3) >= 0, randomBernoulli (0)
appendInfoLine: size (randomUniform# (4, 0, 1)), numberOfColumns (randomGauss## (2, 3, 0, 1))
random_initializeWithSeedUnsafelyButPredictably (5)
first = randomUniform (0, 1)
random_initializeWithSeedUnsafelyButPredictably (5)
appendInfoLine: first = randomUniform (0, 1)
random_initializeSafelyAndUnpredictably ()
