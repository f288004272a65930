"""What a new task should hold."""

from dataclasses import dataclass

from sayso.errors import SaysoError, check_choice
from sayso.records import KINDS

MOST_SENTENCES = 20_000
_LONGEST_NAME = 80


@dataclass(frozen=True, kw_only=True)
class Plan:
    """`size` doubtful sentences and a random `sample`, of which `overlap` percent go to everyone.

    A `blind` sample has no proposals. With no `labellers`, the task is the administrator's.
    """

    name: str | None = None
    model: str = "default"
    kinds: tuple[str, ...] = KINDS
    size: int = 300
    sample: int = 100
    blind: bool = True
    overlap: int = 20
    lang: str | None = None
    labellers: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        chosen = {check_choice("kind", kind, KINDS) for kind in self.kinds}
        if not chosen:
            raise SaysoError(f"there is no kind to label. Choose from: {', '.join(KINDS)}.")
        if min(self.size, self.sample) < 0 or not 0 < self.size + self.sample <= MOST_SENTENCES:
            raise SaysoError(
                f"a task cannot have {self.size:,} doubtful and {self.sample:,} random sentences. "
                f"Ask for 1 to {MOST_SENTENCES:,} in all."
            )
        check_overlap(self.overlap)
        object.__setattr__(self, "kinds", tuple(kind for kind in KINDS if kind in chosen))
        object.__setattr__(self, "name", check_name(self.name) if self.name else None)
        object.__setattr__(self, "labellers", tuple(map(check_name, self.labellers)))


def check_overlap(percent: int) -> int:
    if not 0 <= percent <= 100:
        raise SaysoError(f"the overlap is {percent}. Give a percentage from 0 to 100.")
    return percent


def check_name(name: str) -> str:
    """The name of a person or a task, with single spaces."""
    name = " ".join(name.split())
    if not (0 < len(name) <= _LONGEST_NAME and name.isprintable()):
        raise SaysoError(f"a name needs 1 to {_LONGEST_NAME} visible characters. Choose another.")
    return name
