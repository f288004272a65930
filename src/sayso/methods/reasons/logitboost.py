"""LogitBoost over decision stumps (Friedman, Hastie and Tibshirani 2000, algorithm 6)."""

from collections import deque
from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, check_scalar
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

Floats = NDArray[np.float64]

_LEAST_WEIGHT = 2 * np.finfo(float).eps
# With weights that sum to 1, differences under this are rounding errors.
_NEGLIGIBLE = 1e-12


class Stump(NamedTuple):
    """Gives `below` where the feature is at most `threshold`, else `above`."""

    feature: int
    threshold: float
    below: float
    above: float

    def __call__(self, columns: sparse.csc_array) -> Floats:
        return np.where(_column(columns, self.feature) <= self.threshold, self.below, self.above)


class LogitBoost(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """An additive logistic model, fitted by Newton steps. The defaults are Weka's.

    Each round fits a stump by weighted least squares to the working response, which is clipped
    at `max_response`. After `fit`, `stumps_` has a list a round with a stump a class; for two
    classes it has only the second's, and those sum to its log-odds. Features may be sparse.
    """

    def __init__(
        self, n_estimators: int = 10, *, shrinkage: float = 1.0, max_response: float = 3.0
    ) -> None:
        self.n_estimators = n_estimators
        self.shrinkage = shrinkage
        self.max_response = max_response

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        check_scalar(self.n_estimators, "n_estimators", Integral, min_val=1)
        for name in ("shrinkage", "max_response"):
            check_scalar(getattr(self, name), name, Real, min_val=0, include_boundaries="neither")
        X, y = validate_data(self, X, y, accept_sparse="csc", dtype=np.float64)
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("LogitBoost needs two classes or more, and got one class.")
        columns = _columns(X)
        splits = _Splits(columns)
        # With two classes each one's stump mirrors the other's, so one is enough.
        fitted = [1] if len(self.classes_) == 2 else range(len(self.classes_))
        sums = np.zeros((len(codes), len(fitted)))
        self.stumps_: list[list[Stump]] = []
        for _ in range(self.n_estimators):
            chances = _chances(sums)
            stumps = [self._newton_step(splits, codes == each, chances[:, each]) for each in fitted]
            self.stumps_.append(stumps)
            sums += _step(stumps, columns)
        return self

    def staged_decision_function(self, X: ArrayLike) -> Iterator[Floats]:
        """`decision_function` after each round."""
        check_is_fitted(self)
        columns = _columns(validate_data(self, X, accept_sparse="csc", dtype=float, reset=False))
        sums = np.zeros((columns.shape[0], 1))
        for stumps in self.stumps_:
            sums = sums + _step(stumps, columns)
            yield sums[:, 0] if len(stumps) == 1 else sums

    def decision_function(self, X: ArrayLike) -> Floats:
        """For two classes the second's log-odds, else a column a class."""
        return deque(self.staged_decision_function(X), maxlen=1)[0]

    def predict_proba(self, X: ArrayLike) -> Floats:
        sums = self.decision_function(X)
        return _chances(sums.reshape(len(sums), -1))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def _newton_step(self, splits: "_Splits", is_class: NDArray[np.bool_], chance: Floats) -> Stump:
        right = np.where(is_class, chance, 1 - chance)
        size = 1 / np.maximum(right, 1 / self.max_response)
        # As in Weka, the weight grows where the response is clipped, so their product stays y - p.
        weights = np.maximum((1 - right) / size, _LEAST_WEIGHT)
        stump = splits.best(np.where(is_class, size, -size), weights / weights.sum())
        return stump._replace(
            below=stump.below * self.shrinkage, above=stump.above * self.shrinkage
        )

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class _Splits:
    """Every way to split the rows on one feature, scored in time linear in the non-zero values.

    A bin is one value of one feature. Bins are in order, and each feature has one for zero.
    """

    def __init__(self, columns: sparse.csc_array) -> None:
        self._columns = columns
        rows, features = columns.shape
        feature = np.append(np.repeat(range(features), np.diff(columns.indptr)), range(features))
        value = np.append(columns.data, np.zeros(features))
        order = np.lexsort((value, feature))
        feature, value = feature[order], value[order]
        is_new = np.append(True, (np.diff(feature) != 0) | (np.diff(value) != 0))
        bin_of = np.empty_like(order)
        bin_of[order] = np.cumsum(is_new) - 1
        self._feature, self._value = feature[is_new], value[is_new]
        self._zero = bin_of[columns.nnz :]
        self._members = sparse.csr_array(
            (np.ones(columns.nnz), (bin_of[: columns.nnz], columns.indices)),
            shape=(len(self._value), rows),
        )
        self._first = np.searchsorted(self._feature, range(features))
        self._cuts = np.flatnonzero(np.diff(self._feature) == 0)

    def best(self, responses: Floats, weights: Floats) -> Stump:
        """The stump with the least weighted squared error; the first, in a tie."""
        weighted = weights * responses
        total = float(weighted.sum())
        if not len(self._cuts):
            return Stump(0, 0.0, total, total)
        mass, pull = self._sums_below(weights), self._sums_below(weighted)
        gains = pull**2 / np.maximum(mass, _NEGLIGIBLE)
        gains += (total - pull) ** 2 / np.maximum(1 - mass, _NEGLIGIBLE)
        cut = self._cuts[np.argmax(gains >= gains.max() - _NEGLIGIBLE)]
        feature, (low, high) = int(self._feature[cut]), self._value[cut : cut + 2]
        is_below = _column(self._columns, feature) <= low
        below, above = (
            weighted[side].sum() / weights[side].sum() for side in (is_below, ~is_below)
        )
        return Stump(feature, float((low + high) / 2), float(below), float(above))

    def _sums_below(self, values: Floats) -> Floats:
        """For each cut, the sum of `values` over the rows at or below it."""
        bins = self._members @ values
        bins[self._zero] = values.sum() - np.add.reduceat(bins, self._first)
        # Each feature's bins sum to the whole. Taking that off keeps the running sum small.
        bins[self._first[1:]] -= values.sum()
        return np.cumsum(bins)[self._cuts]


def _columns(matrix: Any) -> sparse.csc_array:
    columns = sparse.csc_array(matrix, copy=True)
    columns.sum_duplicates()
    columns.eliminate_zeros()
    return columns


def _column(columns: sparse.csc_array, feature: int) -> Floats:
    stored = slice(*columns.indptr[feature : feature + 2])
    values = np.zeros(columns.shape[0])
    values[columns.indices[stored]] = columns.data[stored]
    return values


def _step(stumps: list[Stump], columns: sparse.csc_array) -> Floats:
    votes = np.column_stack([stump(columns) for stump in stumps])
    if len(stumps) == 1:
        return votes
    return (votes - votes.mean(axis=1, keepdims=True)) * (1 - 1 / len(stumps))


def _chances(sums: Floats) -> Floats:
    return softmax(np.hstack([np.zeros_like(sums), sums]) if sums.shape[1] == 1 else sums, axis=1)
