"""The parameters of ADIOS."""

from dataclasses import dataclass

from sayso.errors import SaysoError, check_choice

MODES = ("a", "b")
PAIRINGS = ("larger", "mean")
SCHEDULES = ("pooled", "phased")
WIDEST_WINDOW = 20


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
