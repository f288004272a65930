"""The tables that conditions_paper.py prints, in Markdown, with the paper's own figures."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from sayso.errors import SaysoError
from sayso.evaluation.crossvalidation import Outcome
from sayso.evaluation.measures import Counts
from sayso.evaluation.ranking import rank_trials
from sayso.evaluation.trials import Trial
from sayso.methods.conditions.variants import VARIANTS
from sayso.records import LANGUAGES

BASELINES = ("mausam", "chikersal")

# Figure 9: precision, recall and F1, in hundredths, for English, Spanish, French and Italian.
PUBLISHED = {
    "mausam": ((63, 61, 62), (67, 53, 59), (65, 67, 66), (49, 50, 49)),
    "chikersal": ((80, 46, 59), (80, 44, 57), (88, 58, 70), (50, 48, 49)),
    "condition-gru-gru-sigmoid": ((65, 62, 63), (61, 56, 59), (87, 57, 69), (58, 59, 59)),
    "condition-gru-gru-softmax": ((68, 61, 64), (63, 57, 60), (81, 77, 79), (65, 62, 63)),
    "condition-gru-bigru-sigmoid": ((65, 63, 64), (67, 57, 62), (82, 77, 79), (63, 57, 60)),
    "condition-gru-bigru-softmax": ((68, 62, 65), (64, 58, 61), (81, 79, 80), (61, 60, 61)),
    "condition-bigru-gru-sigmoid": ((63, 61, 62), (60, 56, 58), (86, 65, 74), (91, 50, 64)),
    "condition-bigru-gru-softmax": ((65, 62, 63), (65, 56, 60), (80, 78, 79), (65, 59, 62)),
    "condition-bigru-bigru-sigmoid": ((67, 62, 64), (63, 59, 61), (82, 77, 80), (60, 57, 58)),
    "condition-bigru-bigru-softmax": ((69, 59, 64), (64, 58, 61), (81, 77, 79), (61, 57, 59)),
}


def report(
    part: str,
    languages: Sequence[str],
    trials: Sequence[Trial],
    on_test: Sequence[Trial],
    complete: Collection[tuple[str, str]],
    outcomes: Mapping[str, Sequence[Outcome]],
) -> str:
    """`complete` holds the language and id of each row that is fully labelled."""
    fully = [trial.where(lambda each: (each.lang, each.id) in complete) for trial in on_test]
    sections = [
        part,
        "### F1 at face value: published / tag-macro / span",
        _by_language(trials, languages, _beside_published),
        "### Precision and recall at face value: published / tag-macro",
        _by_language(trials, languages, _precision_and_recall),
        "### Test split at face value: tag-macro F1 / span F1",
        _by_language(on_test, languages, _both_f1),
        "### Fully labelled rows of the test split: tag-macro F1 / span F1",
        _by_language(fully, languages, _both_f1),
        *_strata(trials, "tag_macro_f1"),
        *_strata(trials, "span_f1"),
    ]
    if outcomes:
        costs = (
            [name, " ".join(str(x.epochs) for x in ran), f"{sum(x.seconds for x in ran):.0f}"]
            for name, ran in outcomes.items()
        )
        sections += (
            "### Cost",
            _table(["variant", "epochs, by fold then language", "seconds"], costs),
        )
    return "\n\n".join(sections)


def _by_language(
    trials: Sequence[Trial], languages: Sequence[str], cell: Callable[[str, str, Counts], str]
) -> str:
    def row(trial: Trial) -> list[str]:
        counts = {lang: each for (_, lang), each in trial.scores.counts.items()}
        cells = (cell(trial.model, x, counts[x]) if x in counts else "not run" for x in languages)
        return [trial.model, *cells]

    return _table(["", *languages], map(row, trials))


def _both_f1(model: str, lang: str, counts: Counts) -> str:
    return f"{counts.tag_macro_f1:.2f} / {counts.span.f1:.2f}"


def _beside_published(model: str, lang: str, counts: Counts) -> str:
    *_, f1 = PUBLISHED[model][LANGUAGES.index(lang)]
    return f"{f1 / 100:.2f} / {_both_f1(model, lang, counts)}"


def _precision_and_recall(model: str, lang: str, counts: Counts) -> str:
    precision, recall, _ = PUBLISHED[model][LANGUAGES.index(lang)]
    ours = f"{counts.tag_macro_precision:.2f}, {counts.tag_macro_recall:.2f}"
    return f"{precision / 100:.2f}, {recall / 100:.2f} / {ours}"


def _strata(trials: Sequence[Trial], measure: str) -> Iterator[str]:
    """Figure 10: the softmax variants, the sigmoid ones, then both winners with the baselines."""
    by_name = {trial.model: trial for trial in trials}

    def ranked(title: str, names: Sequence[str]) -> tuple[str, list[str]]:
        heading = f"### {title}, ranked by {measure}\n\n"
        try:
            ranking = rank_trials([by_name[name] for name in names], measure)
        except SaysoError:
            alone = list(names) if len(names) == 1 else []
            return f"{heading}Not ranked: it takes two finders and two shared blocks.", alone
        rows = (
            [each.model, f"{each.rank:.2f}"]
            + ["" if value is None else f"{value:.4f}" for value in (each.z, each.p, each.p_hommel)]
            for each in ranking.standings
        )
        table = _table(["", "mean rank", "z", "p", "Hommel's p"], rows)
        text = f"{heading}Over {ranking.blocks} blocks of language and fold.\n\n{table}"
        return text, [ranking.standings[0].model]

    winners = []
    for activation in ("softmax", "sigmoid"):
        names = [x for x in by_name if x in VARIANTS and VARIANTS[x].activation == activation]
        if names:
            text, best = ranked(f"The {activation} variants", names)
            winners += best
            yield text
    yield ranked("The winners and the baselines", [*winners, *BASELINES])[0]
    # A language without a spaCy model drops out of the ranking above for every finder.
    if winners and len(by_name["mausam"].sentences) < len(by_name["chikersal"].sentences):
        yield ranked("The winners and chikersal, in every language", [*winners, "chikersal"])[0]


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))
