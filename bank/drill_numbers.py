"""Which random numbers a drill accepts. Never change this file.

A drill draws again until no common mistake gives the right answer. Students keep seeds in their
notebooks, so a seed must give the same problem for good. That is why the wrong formulas and the
rounding rule stand here, apart from the checker's, which go on improving. Even the order
of the arithmetic matters, because it decides whether an answer of exactly 0.1 is accepted.
"""

import math
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

import numpy as np

# The right answer, the results of rounding each step, and the results of mistakes.
Results = tuple[float, list[float], list[float]]


def is_telling(results: Results) -> bool:
    """Is the answer far enough from a lucky 0 or 1, and from every mistake?"""
    right, rounded, wrong = results
    if not abs(right) >= 0.1 or math.isclose(right, 1):
        return False
    accepted = [value for value in (right, *rounded) if math.isfinite(value)]
    written = [form for value in wrong if math.isfinite(value) for form in _short_forms(value)]
    return not any(_passes_for(form, value) for form in written for value in accepted)


def _last_needed_place(digits: Decimal) -> int:
    return digits.adjusted() - (2 if abs(digits) >= 1 else 1)


def _rounded_and_cut(value: float, place: int) -> list[Decimal]:
    steps = abs(Fraction(f"{value:.12g}")) / Fraction(10) ** place
    wholes = math.floor(steps + Fraction(1, 2)), math.floor(steps)
    return [Decimal(-whole if value < 0 else whole).scaleb(place) for whole in wholes]


def _short_forms(value: float) -> list[Decimal]:
    return _rounded_and_cut(value, min(0, _last_needed_place(Decimal(f"{value:.12g}"))))


def _passes_for(form: Decimal, value: float) -> bool:
    place = min(int(form.as_tuple().exponent), _last_needed_place(form))
    close = math.isclose(form, value, rel_tol=1e-6, abs_tol=1e-12)
    return close or (form != 0 and form in _rounded_and_cut(value, place))


def _two_places(values: np.ndarray | float) -> np.ndarray:
    return np.floor(np.asarray(values) * 100 + 0.5 + 1e-9) / 100


def _f_score(p: np.ndarray | float, r: np.ndarray | float, beta: float = 1) -> np.ndarray:
    return np.divide((1 + beta**2) * p * r, beta**2 * p + r)


def _rms(values: np.ndarray) -> float:
    return float(np.sqrt(np.mean(values**2)))


@np.errstate(all="ignore")
def of_errors(topic: str, actual: Sequence[float], predicted: Sequence[float]) -> Results:
    y, guess = np.array(actual, float), np.array(predicted, float)
    e, n = y - guess, len(y)
    mae, mse, rmse, bias = np.abs(e).mean(), np.mean(e**2), _rms(e), e.mean()
    if topic == "mae":
        return mae, [], [bias, -bias, mae * n, mse, rmse]
    if topic == "mse":
        signed = np.mean(e * np.abs(e)) if (e < 0).any() else np.nan
        return mse, [], [bias**2, mae**2, signed, mse / 2, -mse, mse * n, mae, rmse]
    if topic == "rmse":
        wrong = [mse, mae, rmse / n**0.5, abs(bias), mae**0.5, rmse * n**0.5]
        return rmse, [np.sqrt(_two_places(mse))], wrong
    if topic == "r2":
        spread = y - y.mean()
        left = ((e / np.ptp(y)) ** 2).sum() / ((spread / np.ptp(y)) ** 2).sum()
        wrong = [np.corrcoef(y, guess)[0, 1] ** 2, np.mean((guess - y.mean()) ** 2) / y.var()]
        wrong += [left, 1 - mae / np.abs(spread).mean(), 1 - left / n, 1 - mse / guess.var()]
        return 1 - left, [float(1 - _two_places(left))], [*wrong, mse, rmse, 100 * (1 - left)]
    gaps = np.log1p(y) - np.log1p(guess)
    rough = [_two_places(np.log1p(y)) - _two_places(np.log1p(guess)), _two_places(np.abs(gaps))]
    means = np.array([np.mean(s) for gap in rough for s in (gap**2, _two_places(gap**2))])
    right = _rms(gaps)
    wrong = [_rms(np.log(y / guess)), _rms(np.log1p(np.abs(e))), right / np.log(10), right**2]
    wrong += [np.abs(gaps).mean(), right * n**0.5, rmse]
    return right, list(np.sqrt([*means, *_two_places(means)])), wrong


def of_counts(topic: str, tp: int, fp: int, fn: int, tn: int, beta: float = 1) -> Results:
    n = tp + fp + fn + tn
    p, r, specificity, npv = tp / (tp + fp), tp / (tp + fn), tn / (tn + fp), tn / (tn + fn)
    accuracy, f1, balanced = (tp + tn) / n, 2 * tp / (2 * tp + fp + fn), (r + specificity) / 2
    root = math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))
    f, mcc = float(_f_score(p, r, beta)), (tp * tn - fp * fn) / root

    def rate(top: int, rest: int, *others: float) -> tuple[float, list[float]]:
        return top / (top + rest), [top / n, top, top / rest, 1 + rest, *others]

    means = [(p + r) / 2, math.sqrt(p * r), f / (1 + beta**2), p * r, p, r]
    means.append((1 + beta**2) * r / beta**2 + r)
    only_f1 = [accuracy, 2 * tn / (2 * tn + fp + fn), tp / (n - tn), 2 * tp / (n - tn)]
    only_fbeta = [float(_f_score(r, p, beta)), float(_f_score(p, r, math.sqrt(beta))), f1]
    halves = [(p + npv) / 2, (p + r) / 2, 2 * balanced, r + specificity / 2]
    products = [mcc / root, (tp * tn + fp * fn) / root, -mcc, tp * tn - fp * fn / root]
    right, wrong = {
        "precision": rate(tp, fp, r, accuracy, specificity, f1, npv),
        "recall": rate(tp, fn, p, accuracy, f1, specificity, npv),
        "specificity": rate(tn, fp, r, accuracy, 1 - specificity, npv, 1 - r),
        "false_positive_rate": (1 - specificity, rate(fp, tn, specificity, r, 1 - p, 1 - r)[1]),
        "accuracy": (accuracy, [p, r, f1, tp / n, 1 - accuracy, tp + tn, tp + tn / n]),
        "balanced_accuracy": (balanced, [accuracy, r, specificity, *halves]),
        "f1": (f, means + only_f1),
        "fbeta": (f, means + only_fbeta),
        "mcc": (mcc, [accuracy, f1, balanced, *products]),
    }[topic]
    rounded = []
    if topic in ("f1", "fbeta"):
        rounded = [float(_f_score(_two_places(p), _two_places(r), beta))]
    if topic == "balanced_accuracy":
        rounded = [float(_two_places(r) + _two_places(specificity)) / 2]
    return right, rounded, [*wrong, 100 * right]


def of_classes(average: str, score: str, counts: np.ndarray) -> Results:
    tp, called, actual = np.diag(counts), counts.sum(axis=0), counts.sum(axis=1)
    each = {"precision": tp / called, "recall": tp / actual, "f1": 2 * tp / (called + actual)}
    scores, weights = each[score], actual if average == "weighted" else None
    averages = {
        "micro": tp.sum() / counts.sum(),
        "macro": scores.mean(),
        "weighted": np.average(scores, weights=actual),
    }
    right = averages.pop(average)
    if score == "recall" and average != "macro":  # the other two are always equal
        averages = {"macro": averages["macro"]}
    wrong = [*averages.values(), 100 * right]
    if average == "micro":
        return right, [], wrong
    p, r = (np.average(each[name], weights=weights) for name in ("precision", "recall"))
    wrong += {"precision": [r], "recall": [p], "f1": [p, r, float(_f_score(p, r))]}[score]
    wrong.append(scores.sum() if weights is None else np.average(scores, weights=called))
    ways = [scores]
    if score == "f1":
        ways.append(_f_score(_two_places(each["precision"]), _two_places(each["recall"])))
    return right, [np.average(_two_places(way), weights=weights) for way in ways], wrong


def _precisions(y: np.ndarray, scores: np.ndarray) -> np.ndarray:
    """At the score of each case."""
    return np.array([y[scores >= score].mean() for score in scores])


def of_scores(topic: str, actual: Sequence[int], probabilities: Sequence[float]) -> Results:
    y, s, n = np.array(actual) == 1, np.array(probabilities), len(actual)
    if topic == "log_loss":
        given = np.where(y, s, 1 - s)
        losses = -np.log(given)
        loss = losses.mean()
        wrong = [loss / np.log(10), loss / np.log(2), -loss, -np.log(1 - given).mean()]
        wrong += [-np.log(given.mean()), losses.sum(), np.mean((1 - given) ** 2)]
        wrong += [losses[y].sum() / n, losses[y].mean(), -np.log(s).mean()]
        return loss, [np.mean(_two_places(losses))], wrong
    gaps, called = np.subtract.outer(s[y], s[~y]), s >= 0.5
    auc, steps = np.mean(np.sign(gaps) + 1) / 2, _precisions(y, s)
    ap = steps[y].mean()
    if topic == "roc_auc":
        wrong = [(called[y].mean() + 1 - called[~y].mean()) / 2, 1 - auc, np.mean(gaps >= 0)]
        wrong += [np.mean(gaps > 0), auc * gaps.size, auc * gaps.size / math.comb(n, 2), ap]
        return auc, [], [*wrong, 100 * auc]
    trapezoids = np.mean((steps + np.append(1, steps[:-1]))[y]) / 2  # the scores are falling
    wrong = [_precisions(y, called)[y].mean(), _precisions(y, -s)[y].mean(), ap * y.sum()]
    wrong += [trapezoids, steps.mean(), auc, 100 * ap]
    return ap, [np.mean(_two_places(steps[y]))], wrong
