"""The natural logarithm."""

from knnpraat.preparation.normalization.method import Measurements, Method

METHOD = Method(Measurements.logarithms, "converted to natural logarithms")
