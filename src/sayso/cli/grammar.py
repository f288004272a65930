"""`sayso grammar`."""

from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from sayso.cli import options
from sayso.cli import patterns_options as shared
from sayso.cli.terminal import counted, printable, progress_bar, teller
from sayso.errors import SaysoError
from sayso.files.writers import Layout, Record, write_records
from sayso.patterns.rules import words_in
from sayso.patterns.settings import ADIOS_DEFAULTS, AdiosSettings

if TYPE_CHECKING:
    from sayso.patterns.grammar import Grammar

_PATTERN = {"pattern": str, "count": int, "name": str, "learners": int, "slots": str}
_PARSE = {"line": int, "sentence": str, "accepted": bool, "parse": str}


def grammar(
    file: Annotated[
        str | None,
        Argument(metavar="FILE", help="One sentence a line, split on spaces. - is standard input."),
    ] = None,
    output: options.Output = None,
    format: options.Format = None,
    save: Annotated[Path | None, Option(help="Save the grammar to this JSON file.")] = None,
    cfg: Annotated[Path | None, Option(help="Export the grammar to this file, for NLTK.")] = None,
    load: Annotated[Path | None, Option(help="Use a saved grammar instead of learning.")] = None,
    parse: Annotated[
        str | None, Option(metavar="FILE", help="Print a parse of each line, not the patterns.")
    ] = None,
    generate: Annotated[
        int | None, Option(min=1, help="Print this many new sentences, not the patterns.")
    ] = None,
    eta: shared.Eta = ADIOS_DEFAULTS.eta,
    alpha: Annotated[float, Option(help=shared.ALPHA)] = ADIOS_DEFAULTS.alpha,
    window: Annotated[int, Option(help=shared.WINDOW)] = ADIOS_DEFAULTS.window,
    omega: shared.Omega = ADIOS_DEFAULTS.omega,
    mode: shared.Mode = ADIOS_DEFAULTS.mode,
    pairing: Annotated[
        str, Option(help="A span's score is the larger or the mean of its two p-values.")
    ] = ADIOS_DEFAULTS.pairing,
    schedule: Annotated[
        str, Option(help="pooled, or phased: a plain pass and a generalising pass come first.")
    ] = ADIOS_DEFAULTS.schedule,
    patience: Annotated[
        int | None, Option(help="Stop after this many fruitless sentences in a row.")
    ] = None,
    learners: Annotated[int, Option(help="Several each learn from their own shuffle.")] = 1,
    seed: shared.Seed = 0,
    encoding: options.Encoding = None,
    workers: options.Workers = None,
    quiet: options.Quiet = False,
) -> None:
    """Learn a grammar from sentences with ADIOS, and parse or generate with it."""
    from sayso.patterns import stored
    from sayso.patterns.grammar import Grammar

    if (file is None) == (load is None):
        raise SaysoError(
            "give either a file of sentences or --load, as in: sayso grammar lines.txt"
        )
    if parse and generate:
        raise SaysoError("give --parse or --generate, not both.")
    format = options.record_format(output, format)
    options.check_outputs([output, save, cfg], [file, load, parse])
    settings = AdiosSettings(
        eta=eta,
        alpha=alpha,
        window=window,
        omega=omega,
        mode=mode,
        pairing=pairing,
        schedule=schedule,
        patience=patience,
    )
    to_parse = list(shared.lines(parse, encoding)) if parse else None
    tell = teller(quiet)
    if file is None:
        learned = Grammar.load(str(load))
    else:
        from sayso.patterns.induction import learn_grammar

        with progress_bar("Learning", shown=not quiet and learners > 1) as advance:
            learned = learn_grammar(
                shared.lines(file, encoding),
                settings,
                learners=learners,
                seed=seed,
                workers=workers,
                notify=tell,
                progress=advance,
            )
        tell(_summary(learned, learners))
    if save:
        learned.save(save)
    if cfg:
        stored.write_text(cfg, learned.to_cfg())
    records, layout, line = _records(learned, to_parse, generate, seed)
    if format:
        write_records(records, layout, format, output)
    else:
        for record in records:
            shown = {**record, "parse": record.get("parse") or "not accepted"}
            print(printable(line.format_map(shown)))
    shared.say_written([output, save, cfg], tell)


def _summary(learned: "Grammar", learners: int) -> str:
    classes = sum(rule.is_class for rule in learned.rules)
    sentences = counted(sum(learned.paths.values()) // learners, "sentence")
    if not learned.rules:
        return f"No pattern is significant in {sentences}. Give more text, or a larger --alpha."
    patterns = counted(len(learned.rules) - classes, "pattern")
    return f"Learned {patterns} and {classes:,} class{'es' * (classes != 1)} from {sentences}."


def _records(
    learned: "Grammar", to_parse: list[str] | None, generate: int | None, seed: int
) -> tuple[Iterable[Record], Layout, str]:
    """What to print, its layout, and its line on a terminal."""
    from sayso.patterns.grammar import bracketed

    def parsed(number: int, sentence: str) -> dict[str, Any]:
        tree = learned.parse(words_in(sentence, f"line {number}"))
        values = number, sentence.strip(), tree is not None, tree and bracketed(tree)
        return dict(zip(_PARSE, values, strict=True))

    if to_parse is not None:
        parses = (parsed(number, line) for number, line in enumerate(to_parse, 1) if line.strip())
        return parses, _PARSE, "{line:>5}  {sentence}  →  {parse}"
    if generate:
        sentences = ({"sentence": each} for each in learned.generate(generate, seed=seed))
        return sentences, {"sentence": str}, "{sentence}"
    return map(asdict, learned.patterns()), _PATTERN, "{count:>7,}  {name:<6} {pattern}"
