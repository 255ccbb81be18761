"""The engine's rules, stated as plainly and slowly as can be, to test the fast ones against."""

import math
import statistics
from collections import defaultdict

TOLERANCE = 1e-9
POWERS = {"flat": 0, "inverse-distance": 1, "inverse-squared-distance": 2}


def distance(a, b, weights=None, nominal=(), manhattan=False):
    parts = [
        (1 if weights is None else weights[j]) * (float(x != y) if j in nominal else x - y)
        for j, (x, y) in enumerate(zip(a, b, strict=True))
    ]
    return sum(map(abs, parts)) if manhattan else math.sqrt(sum(part**2 for part in parts))


def factors(points, scale):
    """What a scale multiplies each feature's differences by."""
    spread = {
        "none": lambda column: 1,
        "range": lambda column: max(column) - min(column),
        "symmetric": lambda column: (max(column) - min(column)) / 2,
        "zscore": lambda column: statistics.stdev(column) if len(column) > 1 else 0,
    }[scale]
    return [it and 1 / it for it in map(spread, zip(*points, strict=True))]


def ties(distances):
    """From {row: distance} to [(distance, tied rows)], nearest first."""
    found, previous = [], None
    for row, d in sorted(distances.items(), key=lambda item: item[1]):
        if previous is None or d - previous > TOLERANCE * d:
            found.append((d, []))
        found[-1][1].append(row)
        previous = d
    return found


def ballots(distances, k, vote):
    """[(row, distance, ballot)] for each instance with a share in a place."""
    shares = []
    for d, rows in ties(distances):
        if k > 0:
            shares += [(row, d, min(1, k / len(rows))) for row in rows]
        k -= len(rows)
    if vote != "flat" and shares[0][1] == 0:
        return [share for share in shares if share[1] == 0]
    return [(row, d, share / d ** POWERS[vote]) for row, d, share in shares]


def elect(cast, labels):
    votes, nearest = defaultdict(float), {}
    for row, d, ballot in cast:
        votes[labels[row]] += ballot
        nearest.setdefault(labels[row], d)
    leaders = [label for label in votes if votes[label] >= max(votes.values()) * (1 - TOLERANCE)]
    return min(leaders, key=lambda label: (nearest[label], label))


def mean(cast, values):
    return sum(values[row] * ballot for row, _, ballot in cast) / sum(it[2] for it in cast)


def relief(points, labels, k, nominal=()):
    spans = [max(column) - min(column) for column in zip(*points, strict=True)]
    weights = [1 if j in nominal else span and 1 / span for j, span in enumerate(spans)]
    scores = [0.0] * len(spans)
    for r, point in enumerate(points):
        for label in set(labels):
            rows = [row for row, its in enumerate(labels) if its == label and row != r]
            if not rows:
                continue
            apart = {row: distance(point, points[row], weights, nominal, True) for row in rows}
            cast = ballots(apart, k, "flat")
            prior = labels.count(label) / (len(labels) - labels.count(labels[r]))
            for j, weight in enumerate(weights):
                pairs = [(point[j], other[j]) for other in points]
                diffs = [x != y if j in nominal else abs(x - y) * weight for x, y in pairs]
                scores[j] += mean(cast, diffs) * (-1 if label == labels[r] else prior)
    return [score / len(points) for score in scores]


class Pruner:
    """C-Pruner, with every set found anew whenever it is needed."""

    def __init__(self, points, labels, k):
        self.labels, self.k = labels, k
        self.apart = [[distance(a, b) for b in points] for a in points]
        self.kept = set(range(len(points)))
        self.remembered = set(self.kept)

    def reach(self, p, gone=None):
        found = ties({q: self.apart[p][q] for q in self.kept - {p, gone}})
        return [(q, d, 1) for d, rows in found for q in sorted(rows)][: self.k]

    def cover(self, p):
        friends = [q for q in self.remembered - {p} if self.labels[q] == self.labels[p]]
        return [q for q in friends if p in [row for row, _, _ in self.reach(q)]]

    def superfluous(self, p, gone=None):
        return elect(self.reach(p, gone), self.labels) == self.labels[p]

    def may_go(self, p):
        alike = sum(self.labels[q] == self.labels[p] for q in self.kept)
        return alike > 1 and len(self.kept) > self.k + 1

    def order(self, tie_breaks):
        def enemy(p):
            others = [self.apart[p][q] for q in self.kept if self.labels[q] != self.labels[p]]
            return min(others, default=1)

        def friends(p):
            return sum(self.labels[q] == self.labels[p] for q, _, _ in self.reach(p))

        remoteness = {p: d for d, rows in ties({p: enemy(p) for p in self.kept}) for p in rows}
        return sorted(self.kept, key=lambda p: (-friends(p), -remoteness[p], tie_breaks[p]))

    def prune(self, as_noise, tie_breaks, as_redundant):
        for p in sorted(self.kept):
            noisy = self.may_go(p) and not self.superfluous(p) and len(self.cover(p)) < self.k
            if noisy and as_noise[p]:
                self.kept.remove(p)
                self.remembered.remove(p)
        for p in self.order(tie_breaks):
            spare = as_redundant[p] and self.may_go(p) and self.superfluous(p)
            if spare and all(self.superfluous(q) and self.superfluous(q, p) for q in self.cover(p)):
                self.kept.remove(p)
        return sorted(self.kept)
