"""Arithmetic, auditory scales and statistical distributions."""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from math import exp, isfinite, log, nan, sqrt
from typing import Any

import numpy as np

from knnpraat.script.functions.signature import Builtin
from knnpraat.script.values import Kind, require

_LOG2_E = 1.4426950408889634
_PHON_STEP = 61 / 60


def _special(name: str, *arguments: float) -> float:
    import scipy.special

    return float(getattr(scipy.special, name)(*arguments))


def _total(function: Callable[..., float]) -> Callable[..., float]:
    """Undefined in, or out of the function's range, gives undefined."""

    def total(*numbers: float) -> float:
        try:
            return float(function(*numbers)) if isfinite(sum(numbers)) else nan
        except (ValueError, ArithmeticError):
            return nan

    return total


def _from_zero(function: Callable[[float], float]) -> Callable[[float], float]:
    return lambda x: function(x) if x >= 0 else nan


def _sinc(x: float) -> float:
    return math.sin(x) / x if x else 1.0


def _erb_to_hertz(erb: float) -> float:
    ratio = exp((erb - 43) / 11.17)
    return (14680 * ratio - 312) / (1 - ratio)


def _inverse_fisher_q(q: float, one: float, other: float) -> float:
    # Some versions of SciPy's own inverse go by 1 - q, which loses a small q.
    share = _special("betainccinv", one / 2, other / 2, q)
    rest = _special("betaincinv", other / 2, one / 2, q)
    return (share / one) / (rest / other)


_OF_ONE: dict[str, Callable[[float], float]] = {
    "abs": abs,
    "round": lambda x: math.floor(x + 0.5),
    "floor": math.floor,
    "ceiling": math.ceil,
    "rectify": lambda x: max(x, 0.0),
    "sqrt": sqrt,
    "exp": exp,
    "ln": log,
    "log10": math.log10,
    "log2": lambda x: log(x) * _LOG2_E,
    **{name: getattr(math, name) for name in ("sin", "cos", "tan", "sinh", "cosh", "tanh")},
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sin", "cos", "tan")},
    **{f"arc{name}": getattr(math, f"a{name}") for name in ("sinh", "cosh", "tanh")},
    "sinc": _sinc,
    "sincpi": lambda x: _sinc(math.pi * x),
    "sigmoid": lambda x: 1 / (1 + exp(-x)) if x > 0 else 1 - 1 / (1 + exp(x)),
    "invSigmoid": lambda x: log(x / (1 - x)),
    "erf": math.erf,
    "erfc": math.erfc,
    "lnGamma": math.lgamma,
    "gaussP": lambda z: 1 - 0.5 * math.erfc(z / sqrt(2)),
    "gaussQ": lambda z: 0.5 * math.erfc(z / sqrt(2)),
    "invGaussQ": lambda q: 0 - _special("ndtri", q),
    "hertzToBark": _from_zero(lambda f: 7 * log(f / 650 + sqrt(1 + (f / 650) * (f / 650)))),
    "barkToHertz": _from_zero(lambda bark: 650 * math.sinh(bark / 7)),
    "hertzToMel": _from_zero(lambda f: 550 * log(1 + f / 550)),
    "melToHertz": _from_zero(lambda mel: 550 * (exp(mel / 550) - 1)),
    "hertzToSemitones": lambda f: 12 * log(f / 100) / log(2),
    "semitonesToHertz": lambda semitones: 100 * exp(semitones * (log(2) / 12)),
    "erb": lambda f: 6.23e-6 * f * f + 0.09339 * f + 28.52,
    "hertzToErb": _from_zero(lambda f: 11.17 * log((f + 312) / (f + 14680)) + 43),
    "erbToHertz": _from_zero(_erb_to_hertz),
    "phonToDifferenceLimens": _from_zero(lambda phon: 30 * (math.pow(_PHON_STEP, phon) - 1)),
    "differenceLimensToPhon": _from_zero(lambda limens: log(1 + limens / 30) / log(_PHON_STEP)),
}
_OF_TWO: dict[str, Callable[[float, float], float]] = {
    "arctan2": math.atan2,
    "beta": lambda a, b: _special("beta", a, b),
    "beta2": lambda a, b: _special("beta", a, b),
    "lnBeta": lambda a, b: math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b),
    "besselI": lambda n, x: _special("iv", math.floor(n + 0.5), x),
    "besselK": lambda n, x: _special("kv", math.floor(n + 0.5), x),
    "incompleteGammaP": lambda a, x: _special("gammainc", a, x),
    "chiSquareP": lambda x, freedom: _special("chdtr", freedom, x),
    "chiSquareQ": lambda x, freedom: _special("chdtrc", freedom, x),
    "invChiSquareQ": lambda q, freedom: _special("chdtri", freedom, q),
    "studentP": lambda t, freedom: _special("stdtr", freedom, t),
    "studentQ": lambda t, freedom: _special("stdtr", freedom, -t),
    # Some versions of SciPy put the median a hair off 0.
    "invStudentQ": lambda q, freedom: 0 if q == 0.5 else -_special("stdtrit", freedom, q),
}
_OF_THREE: dict[str, Callable[[float, float, float], float]] = {
    "incompleteBeta": lambda a, b, x: _special("betainc", a, b, x),
    "fisherP": lambda f, one, other: _special("fdtr", one, other, f),
    "fisherQ": lambda f, one, other: _special("fdtrc", one, other, f),
    "invFisherQ": _inverse_fisher_q,
    "binomialP": lambda p, k, n: 1 if k == n else _special("betainc", n - k, k + 1, 1 - p),
    "binomialQ": lambda p, k, n: 1 if k == 0 else _special("betainc", k, n - k + 1, p),
    "invBinomialP": lambda p, k, n: 1 if k == n else 1 - _special("betaincinv", n - k, k + 1, p),
    "invBinomialQ": lambda q, k, n: 0 if k == 0 else _special("betaincinv", k, n - k + 1, q),
}

# Elsewhere Praat says undefined, whatever the SciPy of the day would answer.
_DOMAINS: dict[str, Callable[..., bool]] = {
    r"beta|lnBeta": lambda a, b: a > 0 and b > 0,
    r"besselK": lambda n, x: x > 0,
    r"incompleteGammaP": lambda a, x: a > 0 and x >= 0,
    r"incompleteBeta": lambda a, b, x: a > 0 and b > 0 and 0 <= x <= 1,
    r"chiSquare[PQ]": lambda x, freedom: x >= 0 and freedom > 0,
    r"invChiSquareQ": lambda q, freedom: 0 < q < 1 and freedom > 0,
    r"student[PQ]": lambda t, freedom: freedom >= 1,
    r"invStudentQ": lambda q, freedom: 0 < q < 1 and freedom >= 1,
    r"fisher[PQ]": lambda f, *freedoms: f >= 0 and min(freedoms) >= 1,
    r"invFisherQ": lambda q, *freedoms: 0 < q <= 1 and min(freedoms) >= 1,
    r"(b|invB)inomial[PQ]": lambda p, k, n: 0 <= p <= 1 and 0 <= k <= n and n > 0,
}


def _within_domain(name: str, function: Callable[..., float]) -> Callable[..., float]:
    tests = [test for names, test in _DOMAINS.items() if re.fullmatch(names, name)]
    return _total(lambda *it: function(*it) if all(test(*it) for test in tests) else nan)


def _extreme(pick: Callable[[list[float]], float], position: bool = False) -> Builtin:
    """Of several numbers, or of one vector."""

    def extreme(*values: Any) -> float:
        if len(values) == 1 and isinstance(values[0], np.ndarray):
            numbers = values[0].ravel().tolist()
        else:
            numbers = [require(Kind.NUMBER, value, "Each value to compare") for value in values]
        if not numbers or not all(map(isfinite, numbers)):
            return nan
        best = pick(numbers)
        if not position:
            return best
        # Of equals, Praat takes the first in a vector and the last among arguments.
        places = [place for place, it in enumerate(numbers, 1) if it == best]
        return places[0 if len(values) == 1 else -1]

    return Builtin("any any*", extreme)


def _elementwise(function: Callable[[float], float]) -> Callable[[Any], Any]:
    return lambda array: np.reshape([function(x) for x in array.ravel().tolist()], array.shape)


OF_ONE_NUMBER = {name: _total(function) for name, function in _OF_ONE.items()}
FUNCTIONS = {
    **{name: Builtin("number", it) for name, it in OF_ONE_NUMBER.items()},
    **{f"{name}#": Builtin("vector", _elementwise(it)) for name, it in OF_ONE_NUMBER.items()},
    **{f"{name}##": Builtin("matrix", _elementwise(it)) for name, it in OF_ONE_NUMBER.items()},
    **{name: Builtin("number " * 2, _within_domain(name, it)) for name, it in _OF_TWO.items()},
    **{name: Builtin("number " * 3, _within_domain(name, it)) for name, it in _OF_THREE.items()},
    "min": _extreme(min),
    "max": _extreme(max),
    "imin": _extreme(min, position=True),
    "imax": _extreme(max, position=True),
}
