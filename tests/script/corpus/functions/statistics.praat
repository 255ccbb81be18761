@show: {erf (0.5), erfc (0.5), lnGamma (4.5), beta (2, 3), besselI (1, 2), besselK (1, 2)}
@show: {gaussP (1), gaussQ (1), invGaussQ (0.1), incompleteGammaP (2, 3), incompleteBeta (2, 3, 0.4)}
@show: {chiSquareP (3, 2), chiSquareQ (3, 2), invChiSquareQ (0.05, 2)}
@show: {studentP (1, 5), studentQ (1, 5), invStudentQ (0.05, 5)}
@show: {fisherP (2, 3, 9), fisherQ (2, 3, 9), invFisherQ (0.05, 3, 9)}
@show: {binomialP (0.4, 3, 10), binomialQ (0.4, 3, 10), binomialP (0.4, 10, 10), binomialQ (0.4, 0, 10)}
@show: {invBinomialP (0.025, 3, 10), invBinomialQ (0.025, 3, 10)}
include parts/show.proc
