"""Fitting a tagger's scores, threshold and screen to held-out labels."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from sayso.evaluation.measures import match_spans
from sayso.evaluation.scoring import score
from sayso.mining.model import Model, Scoring, log_odds
from sayso.mining.tagger import Tagger
from sayso.records import Label, LabelledSentence

_LEAST_SUPPORT = 0.05
_THRESHOLDS = [step / 20 for step in range(3, 17)]
_SCREENS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.12)
_MOST_SCREENED_OUT = 0.006
_FEWEST_FOR_A_SCREEN = 200
_NEWTON_STEPS = 25


def calibrate(model: Model, dev: Sequence[LabelledSentence]) -> Model:
    """The model, with scores that are chances of being right, and the best threshold on `dev`."""
    texts = [sentence.text for sentence in dev]
    supported = Tagger(replace(model, scoring=Scoring()), min_score=_LEAST_SUPPORT).tag(texts)
    scoring = _platt(list(_outcomes(dev, supported)))
    scored = [
        [replace(label, chance=scoring.score(label.chance)) for label in labels]
        for labels in supported
    ]
    model = replace(model, scoring=replace(scoring, threshold=_best_threshold(dev, scored)))
    found = sum(label.chance >= model.scoring.threshold for labels in scored for label in labels)
    if found < _FEWEST_FOR_A_SCREEN:
        return model
    for screen in _SCREENS:
        screened = replace(model, scoring=replace(model.scoring, screen=screen))
        if sum(map(len, Tagger(screened).tag(texts))) < (1 - _MOST_SCREENED_OUT) * found:
            break
        model = screened
    return model


def _outcomes(
    dev: Sequence[LabelledSentence], found: Sequence[Sequence[Label]]
) -> Iterator[tuple[float, bool]]:
    """Each span's support, and whether it was right, where the labels can tell."""
    for sentence, labels in zip(dev, found, strict=True):
        right = [label for _, label in match_spans(sentence.labels, labels)]
        yield from (
            (each.chance, each in right) for each in labels if each.kind in sentence.complete
        )
        for kind, holds in sentence.verdicts.items():
            if supports := [label.chance for label in labels if label.kind == kind]:
                yield max(supports), holds


def _platt(outcomes: Sequence[tuple[float, bool]]) -> Scoring:
    """Logistic regression on log-odds, drawn towards no change so that a few labels do no harm."""
    inputs = np.array([(log_odds(support), 1.0) for support, _ in outcomes]).reshape(-1, 2)
    targets = np.array([right for _, right in outcomes], dtype=float)
    unchanged, pull = np.array([1.0, 0.0]), 5.0
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        gradient = inputs.T @ (chances - targets) + pull * (weights - unchanged)
        curvature = (inputs.T * chances * (1 - chances)) @ inputs + pull * np.eye(2)
        weights -= np.linalg.solve(curvature, gradient)
    slope, intercept = weights.round(4).tolist()
    return Scoring(slope=max(slope, 0.1), intercept=intercept)


def _best_threshold(dev: Sequence[LabelledSentence], found: Sequence[Sequence[Label]]) -> float:
    def quality(threshold: float) -> float:
        kept = [[label for label in labels if label.chance >= threshold] for labels in found]
        cells = score(dev, kept).counts.values()
        f1s = [(each.span if each.span.gold else each.sentence).f1 for each in cells]
        return fmean(f1s) if f1s else 0.0

    # A small dev set gives a jagged curve, so each threshold is judged with its neighbours.
    # Scores that are chances give the best F1 near 0.4, which settles ties.
    curve = [quality(threshold) for threshold in _THRESHOLDS]
    smooth = np.convolve(np.pad(curve, 1, "edge"), [1, 2, 1], "valid").round(6).tolist()
    return max(zip(smooth, _THRESHOLDS, strict=True), key=lambda at: (at[0], -abs(at[1] - 0.4)))[1]
