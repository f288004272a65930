"""`sayso train`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from sayso.cli import options
from sayso.cli.terminal import counted, progress_bar, say
from sayso.records import LabelledSentence


def train(
    labels: options.Labels,
    output: Annotated[Path, Option("--output", "-o", help="The folder to save the model in.")],
    method: Annotated[str, Option(help="What to train: tagger, or a published method.")] = "tagger",
    start: Annotated[
        str | None,
        Option(
            "--from",
            help="The model or Hugging Face encoder that a tagger starts from (default if not "
            "given). For a condition method, unlabelled text for word2vec.",
        ),
    ] = None,
    kind: options.LabelKind = None,
    text_column: options.TextColumn = None,
    face_value: Annotated[
        bool, Option("--face-value", help="Take partly labelled rows as fully labelled.")
    ] = False,
    epochs: Annotated[int | None, Option(min=1, help="Passes over the labels.")] = None,
    rate: Annotated[
        float | None, Option(min=1e-7, max=0.1, help="A tagger's learning rate.")
    ] = None,
    dev: Annotated[
        Path | None, Option(help="Set thresholds on this file, instead of the labels' dev split.")
    ] = None,
    prevalence: Annotated[
        float | None,
        Option(min=0.001, max=0.999, help="Set the threshold for this share of positives."),
    ] = None,
    seed: Annotated[int, Option(min=0, help="The same seed gives the same model.")] = 0,
) -> None:
    """Train a finder on labelled sentences, and score it on those held out."""
    from sayso.cli.view import show_table
    from sayso.evaluation.labels import at_face_value
    from sayso.evaluation.scoring import evaluate
    from sayso.files.labelled import read_labelled
    from sayso.mining.finder import is_model, load_finder
    from sayso.training import methods
    from sayso.training.contradictions import check_consistent
    from sayso.training.splits import split_labels

    def read(source: list[str] | Path) -> list[LabelledSentence]:
        sentences = read_labelled(source, kind=kind, text_column=text_column)
        return at_face_value(sentences) if face_value else sentences

    splits = split_labels(read(labels), seed, dev=read(dev) if dev else ())
    check_consistent(splits.train + splits.dev)
    say(
        f"Learning from {counted(len(splits.train), 'sentence')}, with {len(splits.dev):,} to set "
        f"thresholds and {len(splits.test):,} to test."
    )
    # Loaded now, since training may replace the folder that it starts from.
    has_before = method == "tagger" and is_model(start or "default")
    finders = {"before": load_finder(start or "default")} if has_before else {}
    with progress_bar("Training") as advance:
        job = methods.Job(
            train=splits.train,
            dev=splits.dev,
            folder=output,
            start=start,
            epochs=epochs,
            rate=rate,
            prevalence=prevalence,
            seed=seed,
            progress=advance,
        )
        methods.train(job, method)
    finders["after"] = load_finder(output)
    say("On the test split:" if splits.test else "On the dev split, which also set any threshold:")
    show_table(
        [
            {"model": name} | row
            for name, finder in finders.items()
            for row in evaluate(finder, splits.test or splits.dev).rows(prevalence)
        ]
    )
    say(f"Wrote {output}. Use it with: sayso mine INPUT --model {output}")
