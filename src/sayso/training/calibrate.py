"""Fitting a tagger's scores, threshold and screen to held-out labels."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from sayso.evaluation.measures import match_spans
from sayso.evaluation.scoring import score
from sayso.mining.model import Model, Scoring, log_odds
from sayso.mining.tagger import Tagger
from sayso.records import KINDS, Label, LabelledSentence

_THRESHOLDS = [step / 20 for step in range(3, 17)]
_SCREENS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.08, 0.12)
_MOST_SCREENED_OUT = 0.006
_FEWEST_FOR_A_SCREEN = 200
_NEWTON_STEPS = 25
_LEAST_SLOPE = 0.1


def calibrate(
    model: Model, dev: Sequence[LabelledSentence], prevalence: float | None = None
) -> Model:
    """The model, with scores that are chances of being right, and the best threshold on `dev`.

    A kind that `dev` does not judge keeps its scoring. `prevalence` is the share of sentences
    expected to hold a finding, where sentence labels show another.
    """
    texts = [sentence.text for sentence in dev]
    supported = Tagger(replace(model, scoring=Scoring()), min_score=0.0).tag(texts)
    fitted = _platt(list(_outcomes(dev, supported, prevalence)))
    judged = {kind for sentence in dev for kind in (*sentence.complete, *sentence.verdicts)}
    kept = {kind: replace(model.scoring.of(kind), apart={}) for kind in KINDS if kind not in judged}
    scoring = replace(fitted, apart=kept)
    scored = [
        [replace(label, chance=scoring.of(label.kind).score(label.chance)) for label in labels]
        for labels in supported
    ]
    scoring = replace(scoring, threshold=_best_threshold(dev, scored, prevalence))
    found = sum(x.chance >= scoring.of(x.kind).threshold for labels in scored for x in labels)
    return _with_screen(replace(model, scoring=scoring), texts, found)


def _with_screen(model: Model, texts: Sequence[str], found: int) -> Model:
    """The model with the strongest screen that keeps nearly all of its `found` findings."""

    def screened(screen: float) -> Model:
        return replace(model, scoring=replace(model.scoring, screen=screen))

    def loses_too_many(screen: float) -> bool:
        return sum(map(len, Tagger(screened(screen)).tag(texts))) < (1 - _MOST_SCREENED_OUT) * found

    safe = bisect_left(_SCREENS, True, key=loses_too_many) if found >= _FEWEST_FOR_A_SCREEN else 0
    return screened(_SCREENS[safe - 1]) if safe else model


def _outcomes(
    dev: Sequence[LabelledSentence], found: Sequence[Sequence[Label]], prevalence: float | None
) -> Iterator[tuple[float, bool, float]]:
    """Each span's support, whether it was right and its weight, where the labels can tell."""
    verdicts = [holds for sentence in dev for holds in sentence.verdicts.values()]
    yes, no = verdicts.count(True), verdicts.count(False)
    weight_of_no = yes * (1 - prevalence) / (prevalence * no) if prevalence and yes and no else 1.0
    for sentence, labels in zip(dev, found, strict=True):
        right = [label for _, label in match_spans(sentence.labels, labels)]
        yield from (
            (each.chance, each in right, 1.0) for each in labels if each.kind in sentence.complete
        )
        for kind, holds in sentence.verdicts.items():
            if supports := [label.chance for label in labels if label.kind == kind]:
                yield max(supports), holds, 1.0 if holds else weight_of_no


def _platt(outcomes: Sequence[tuple[float, bool, float]]) -> Scoring:
    """Logistic regression on log-odds, drawn towards no change so that a few labels do no harm."""
    inputs = np.array([(log_odds(support), 1.0) for support, *_ in outcomes]).reshape(-1, 2)
    _, targets, shares = np.array(outcomes, dtype=float).reshape(-1, 3).T
    unchanged, pull = np.array([1.0, 0.0]), 5.0
    weights = np.zeros(2)
    for _ in range(_NEWTON_STEPS):
        chances = 0.5 + 0.5 * np.tanh(inputs @ weights / 2)
        gradient = inputs.T @ (shares * (chances - targets)) + pull * (weights - unchanged)
        curvature = (inputs.T * shares * chances * (1 - chances)) @ inputs + pull * np.eye(2)
        step = np.linalg.solve(curvature, gradient)
        if weights[0] - step[0] < _LEAST_SLOPE:
            # More support must mean a higher score, so the intercept has to do the rest.
            step[0] = weights[0] - _LEAST_SLOPE
            step[1] = (gradient[1] - curvature[1, 0] * step[0]) / curvature[1, 1]
        weights -= step
    slope, intercept = weights.round(4).tolist()
    return Scoring(slope=slope, intercept=intercept)


def _best_threshold(
    dev: Sequence[LabelledSentence], found: Sequence[Sequence[Label]], prevalence: float | None
) -> float:
    def quality(threshold: float) -> float:
        kept = [[label for label in labels if label.chance >= threshold] for labels in found]
        scores = score(dev, kept)
        cells = scores.rows(prevalence)[: len(scores.counts)]
        f1s = [each["sentence_f1" if each["span_f1"] is None else "span_f1"] for each in cells]
        return fmean(f1s) if f1s else 0.0

    # A small dev set gives a jagged curve, so each threshold is judged with its neighbours.
    # Scores that are chances give the best F1 near 0.4, which settles ties.
    curve = [quality(threshold) for threshold in _THRESHOLDS]
    smooth = np.convolve(np.pad(curve, 1, "edge"), [1, 2, 1], "valid").round(6).tolist()
    return max(zip(smooth, _THRESHOLDS, strict=True), key=lambda at: (at[0], -abs(at[1] - 0.4)))[1]
