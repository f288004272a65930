"""`sayso evaluate`."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import counted, progress_bar, say
from sayso.errors import SaysoError
from sayso.files.writers import output_format, write_records
from sayso.records import LabelledSentence

if TYPE_CHECKING:
    from sayso.evaluation.ranking import Ranking
    from sayso.evaluation.trials import Trial

Split = Annotated[str | None, Option(help="Use only this split, such as dev or test.")]
Kind = Annotated[
    str | None, Option(help="Use only this kind. It is also what a label of 1 stands for.")
]
FaceValue = Annotated[
    bool, Option("--face-value", help="Take partly labelled rows as fully labelled.")
]


def evaluate(
    labels: options.Labels,
    model: Annotated[
        list[str] | None,
        Option(help="A model, a method or a folder. Repeatable.  [default: default]"),
    ] = None,
    split: Split = None,
    kind: Kind = None,
    text_column: options.TextColumn = None,
    face_value: FaceValue = False,
    prevalence: Annotated[
        float | None,
        Option(min=0.001, max=0.999, help="Reweight sentence measures to this share of positives."),
    ] = None,
    resamples: Annotated[
        int, Option(min=0, max=20_000, help="Bootstrap resamples. 0 leaves out the intervals.")
    ] = 1000,
    folds: Annotated[
        int | None, Option(min=2, help="Cross-validate: train each method once for each fold.")
    ] = None,
    start: Annotated[str | None, Option("--from", help="As for `sayso train`.")] = None,
    epochs: Annotated[int | None, Option(min=1, help="As for `sayso train`.")] = None,
    keep: Annotated[
        Path | None, Option(help="Save finished folds in this folder, and resume from them.")
    ] = None,
    seed: Annotated[int, Option(min=0, help="For folds, resamples and training.")] = 0,
    errors: Annotated[
        Path | None, Option(help="Write the errors here: a page (.html) or records.")
    ] = None,
    rank_by: Annotated[
        str | None, Option(help="The measure to rank models by.  [default: span_f1]")
    ] = None,
    ranks: Annotated[Path | None, Option(help="Write the ranking to this file too.")] = None,
    output: options.Output = None,
    format: options.Format = None,
) -> None:
    """Score and compare finders on labelled sentences."""
    from sayso.evaluation import mistakes, ranking
    from sayso.evaluation.crossvalidation import Training
    from sayso.evaluation.harness import Harness
    from sayso.evaluation.labels import read_chosen

    models = list(dict.fromkeys(model or ["default"]))
    format = options.record_format(output, format)
    ranks_format = output_format(ranks, None)
    options.check_outputs([output, errors, ranks], labels)
    if errors:
        mistakes.mistakes_format(errors)
    if ranks or rank_by:
        ranking.check_rankable(len(models), rank_by)
    training = Training(start=start, epochs=epochs, seed=seed, keep=keep)
    harness = Harness(models, folds=folds, training=training)
    sentences = read_chosen(
        labels, kind=kind, split=split, text_column=text_column, face_value=face_value
    )
    with progress_bar("Evaluating") as advance:
        trials = harness.run(sentences, advance)
    _say_scope(sentences, trials, warn_of_train=split is None and bool(harness.finders))
    rows = [row for each in trials for row in each.rows(prevalence, resamples=resamples, seed=seed)]
    # Files are written before anything is printed, since a closed pipe ends the run.
    if errors:
        say(f"Wrote {counted(mistakes.write_mistakes(trials, errors), 'error')} to {errors}.")
    order, unranked = None, None
    try:
        order = ranking.rank_trials(trials, rank_by, prevalence) if len(trials) > 1 else None
    except SaysoError as error:
        unranked = error
    if order and ranks_format:
        write_records(order.rows(), ranking.LAYOUT, ranks_format, ranks)
        say(f"Wrote {ranks}.")
    _write_scores(rows, format, output)
    if order:
        with redirect_stdout(sys.stderr if format else sys.stdout):
            _show_ranking(order)
    elif unranked and (ranks or rank_by):
        raise unranked
    elif unranked:
        say(f"Not ranked: {unranked}")


def _write_scores(rows: list[dict[str, Any]], format: str | None, output: Path | None) -> None:
    from sayso.evaluation.trials import LAYOUT

    if format:
        write_records(rows, LAYOUT, format, output)
    else:
        _show_scores(rows)
    if output:
        say(f"Wrote {output}.")


def _say_scope(
    sentences: Sequence[LabelledSentence], trials: Sequence["Trial"], *, warn_of_train: bool
) -> None:
    usable = [sentence for sentence in sentences if sentence.complete or sentence.verdicts]
    partial = len(sentences) - len(usable)
    say(f"Scoring {counted(len(usable), 'sentence')}. Left out {partial:,} partly labelled.")
    if warn_of_train and any(sentence.split == "train" for sentence in usable):
        say("These include the train split. Give --split test to leave it out.")
    for trial in trials:
        if unread := len(usable) - len(trial.sentences):
            say(
                f"{trial.model} does not read the language of {unread:,} of them, or does not seek "
                "their kind. Those are left out."
            )
    if not any(trial.sentences for trial in trials):
        raise SaysoError("nothing is left to score. Choose a model for these kinds and languages.")
    if len({tuple(trial.scores.counts) for trial in trials if trial.sentences}) > 1:
        say("The models cover different kinds or languages: compare their rows, not their means.")


def _show_scores(rows: Sequence[dict[str, Any]]) -> None:
    from sayso.cli.view import show_table
    from sayso.evaluation.scoring import MEASURES

    def interval(row: dict[str, Any], name: str) -> str | None:
        low, high = row[f"{name}_low"], row[f"{name}_high"]
        return None if low is None else f"{low:.2f}-{high:.2f}"

    place = "model", "kind", "lang"
    show_table([{name: row[name] for name in (*place, "sentences", *MEASURES)} for row in rows])
    if any(interval(row, "sentence_f1") for row in rows):
        print("\n95% bootstrap intervals")
        f1s = [name for name in MEASURES if name.endswith("f1")]
        show_table(
            [
                {name: row[name] for name in place} | {name: interval(row, name) for name in f1s}
                for row in rows
            ]
        )


def _show_ranking(order: "Ranking") -> None:
    from sayso.cli.view import show_table

    print(f"\nFriedman ranks by {order.measure}, over {order.blocks} blocks (kind, language, fold)")
    show_table([vars(standing) for standing in order.standings])
    if order.friedman_p is not None:
        print(f"Friedman's test: chi-squared {order.friedman_chi2:.2f}, p {order.friedman_p:.2g}")
