"""`sayso evaluate`."""

from typing import Annotated, Any

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import counted, say
from sayso.errors import SaysoError
from sayso.files.writers import write_records


def evaluate(
    labels: options.Labels,
    model: Annotated[
        list[str] | None,
        Option(help="A model, a method or a folder. Repeatable.  [default: default]"),
    ] = None,
    split: Annotated[str | None, Option(help="Score only this split, such as dev or test.")] = None,
    kind: options.LabelKind = None,
    text_column: options.TextColumn = None,
    prevalence: Annotated[
        float | None,
        Option(min=0.001, max=0.999, help="Reweight sentence measures to this share of positives."),
    ] = None,
    output: options.Output = None,
    format: options.Format = None,
) -> None:
    """Score finders against labelled sentences."""
    from sayso.evaluation import scoring
    from sayso.files.labelled import read_labelled
    from sayso.mining.finder import load_finder
    from sayso.mining.miner import languages_of

    format = options.record_format(output, format)
    options.check_apart(output, labels)
    finders = {name: load_finder(name) for name in model or ["default"]}
    sentences = read_labelled(labels, kind=kind, split=split, text_column=text_column)
    usable = [sentence for sentence in sentences if sentence.complete or sentence.verdicts]
    if not usable:
        raise SaysoError("every sentence is only partly labelled, so none can be scored.")
    partial = len(sentences) - len(usable)
    say(f"Scoring {counted(len(usable), 'sentence')}. Left out {partial:,} partly labelled.")
    if split is None and any(sentence.split == "train" for sentence in usable):
        say("These include the train split. Give --split test to leave it out.")
    for name, finder in finders.items():
        if unread := sum(sentence.lang not in languages_of(finder) for sentence in usable):
            say(f"{name} does not read the language of {unread:,} of them, which are left out.")
    rows = [
        {"model": name} | row
        for name, finder in finders.items()
        for row in scoring.evaluate(finder, usable).rows(prevalence)
    ]
    if format:
        names: dict[str, Any] = {"model": str, "kind": str, "lang": str, "sentences": int}
        write_records(rows, names | dict.fromkeys(scoring.MEASURES, float), format, output)
    else:
        from sayso.cli.view import show_table

        show_table(rows)
