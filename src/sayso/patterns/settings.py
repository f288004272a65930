"""The parameters of ADIOS, and of the regime that runs it around key terms."""

from dataclasses import dataclass

from sayso.errors import SaysoError, check_choice

MODES = ("a", "b")
PAIRINGS = ("larger", "mean")
SCHEDULES = ("pooled", "phased")
WIDEST_WINDOW = 20
LONGEST_SENTENCE = 2000
"""In words. A path's table of counts grows with the square of its length."""
INCREMENTS = (2, 3, 4)
WIDEST_SNIPPET = 12


@dataclass(frozen=True, slots=True, kw_only=True)
class AdiosSettings:
    """How ADIOS learns.

    `eta`: the chance of continuing a run has dropped when it falls below this share of itself.
    `alpha`: the level at which a drop is significant.
    `window`: the elements, slot included, that make a context (L). Under 3, no class is learned.
    `omega`: the share of a stored class that a context must hold for the class to stand there.
    `mode`: "a" rewires every match of a pattern, "b" only those significant on their own path.
    `pairing`: whether the "larger" or the "mean" of a span's two p-values is its score.
    `schedule`: "pooled" tries everything at each visit. "phased" starts with a pass without
    classes and a pass without bootstrapping.
    `patience`: stop after this many fruitless paths in a row, rather than after a whole pass.
    """

    eta: float = 0.9
    alpha: float = 0.01
    window: int = 5
    omega: float = 0.65
    mode: str = "a"
    pairing: str = "larger"
    schedule: str = "pooled"
    patience: int | None = None

    def __post_init__(self) -> None:
        for name, choices in (("mode", MODES), ("pairing", PAIRINGS), ("schedule", SCHEDULES)):
            object.__setattr__(self, name, check_choice(name, getattr(self, name), choices))
        for name, is_valid, wanted in (
            ("eta", 0 < self.eta < 1, "above 0 and below 1"),
            ("alpha", 0 < self.alpha < 0.5, "above 0 and below 0.5"),
            ("window", 1 <= self.window <= WIDEST_WINDOW, f"from 1 to {WIDEST_WINDOW}"),
            ("omega", 0 <= self.omega <= 1, "from 0 to 1"),
            ("patience", self.patience is None or self.patience > 0, "of 1 or more"),
        ):
            if not is_valid:
                raise SaysoError(f"{name} is {getattr(self, name)}. Give a value {wanted}.")


ADIOS_DEFAULTS = AdiosSettings()
MANY_USES = 10_000
_FOR_FEW_USES = AdiosSettings(window=4, alpha=0.1)


@dataclass(frozen=True, slots=True, kw_only=True)
class Regime:
    """How ADIOS is run around a key term.

    `increment`: the words by which snippets grow on each side, or None for whole clauses.
    `rounds`: the most runs of ADIOS on one snippet file.
    `leaders`: how many of a run's most frequent H-groups may be selected, or None for all.
    `largest_v_group`: an H-group with a larger V-group is not selected. None allows any.
    The rest are as in `AdiosSettings`. `window` and `alpha` follow the amount of text if None.
    """

    increment: int | None = 4
    rounds: int = 10
    leaders: int | None = 5
    largest_v_group: int | None = 5
    window: int | None = None
    alpha: float | None = None
    eta: float = ADIOS_DEFAULTS.eta
    omega: float = ADIOS_DEFAULTS.omega
    mode: str = ADIOS_DEFAULTS.mode

    def __post_init__(self) -> None:
        if self.increment not in (None, *INCREMENTS):
            raise SaysoError(f"the increment is {self.increment}. Give 2, 3 or 4.")
        for name in ("rounds", "leaders", "largest_v_group"):
            if (value := getattr(self, name)) is not None and value < 1:
                raise SaysoError(f"{name} is {value}. Give 1 or more.")
        self.adios(0)

    def adios(self, uses: int) -> AdiosSettings:
        """The usual settings find few classes in little text, and bolder ones too many in much."""
        usual = ADIOS_DEFAULTS if uses >= MANY_USES else _FOR_FEW_USES
        return AdiosSettings(
            window=usual.window if self.window is None else self.window,
            alpha=usual.alpha if self.alpha is None else self.alpha,
            eta=self.eta,
            omega=self.omega,
            mode=self.mode,
        )

    @property
    def runs(self) -> int:
        """The most runs of ADIOS that one term takes."""
        return self.rounds * (WIDEST_SNIPPET // self.increment if self.increment else 1)
