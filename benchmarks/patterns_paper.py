"""Table 2 of Salway and Touileb (2014), for the key terms that the climate corpora have enough of.

python benchmarks/patterns_paper.py CORPORA [--max-clauses N] [--groups FILE]

Each cell has the number of different H-groups, their instances, and the mean number of V-groups
in an H-group. `--groups` writes every selected H-group to a file.
"""

import argparse
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import mean

from sayso import read_documents
from sayso.patterns.clauses import Clauses
from sayso.patterns.jobs import Watch
from sayso.patterns.reading import read
from sayso.patterns.regime import induce
from sayso.patterns.settings import Regime

TERMS = [
    "climate change",
    "global warming",
    "greenhouse gases",
    "carbon tax",
    "sea levels",
    "climate models",
    "emissions trading scheme",
]
FEWEST_CLAUSES = 500
PAPER = Regime(window=5, alpha=0.01, eta=0.9)
REGIMES = {
    "i=2": replace(PAPER, increment=2),
    "i=3": replace(PAPER, increment=3),
    "i=4": replace(PAPER, increment=4),
    "clauses-10": replace(PAPER, increment=None),
    "clauses-1": replace(PAPER, increment=None, rounds=1, leaders=None, largest_v_group=None),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--max-clauses", type=int, default=10**9)
    parser.add_argument("--groups", type=Path)
    arguments = parser.parse_args()
    documents = read_documents(sorted(arguments.corpora.glob("climate-*")), text_columns="text")
    collection = read(documents, TERMS, "en").collections["en"]
    terms, watch, listed = [tuple(term.split()) for term in TERMS], Watch(print), []
    every = [Clauses.around(collection, term, terms) for term in terms]
    print(f"| key term | clauses | {' | '.join(REGIMES)} |")
    for clauses in every:
        if len(clauses) < FEWEST_CLAUSES:
            print(f"| {clauses.name} | {len(clauses):,} | too few |")
            continue
        used, cells = clauses.sample(arguments.max_clauses, seed=0), []
        results = watch.each(
            lambda job: induce(*job, watch), product([used], REGIMES.values()), None
        )
        for name, induced in zip(REGIMES, results, strict=True):
            groups, selected = induced.groups, induced.selected
            structure = mean([*map(groups.v_groups, selected)] or [0])
            cells.append(f"{len(selected)} / {sum(selected.values()):,} / {structure:.2f}")
            listed += [
                f"{used.name}\t{name}\t{n}\t{groups.notation(g)}\n" for g, n in selected.items()
            ]
        size = f"{len(used):,}" + (f" of {len(clauses):,}" if used is not clauses else "")
        print(f"| {clauses.name} | {size} | {' | '.join(cells)} |", flush=True)
        if arguments.groups:
            arguments.groups.write_text("".join(listed), encoding="utf-8")


if __name__ == "__main__":
    main()
