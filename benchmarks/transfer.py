"""Cross-lingual transfer: fine-tune a public encoder with one language's labels withheld.

    python benchmarks/transfer.py DATA WORK [--encoder NAME --rate R] [--withheld none en es fr it]

The withheld language gives neither training nor dev sentences. Each model is kept in WORK, and the
same command goes on from those that are done. Figures are mean span F1 on the test split.
"""

import argparse
from pathlib import Path

from sayso.evaluation.scoring import evaluate
from sayso.files.labelled import read_labelled
from sayso.mining.finder import load_finder
from sayso.records import LANGUAGES
from sayso.training.methods import Job, train
from sayso.training.splits import split_labels

CHOICES = ("none", *LANGUAGES)
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EPOCHS = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--encoder", default=ENCODER)
    parser.add_argument("--rate", type=float, default=1.5e-4)
    parser.add_argument("--withheld", nargs="+", choices=CHOICES, default=CHOICES)
    options = parser.parse_args()
    sentences = read_labelled(options.data / "findings")
    for withheld in options.withheld:
        folder = options.work / f"without-{withheld}"
        if not folder.exists():
            splits = split_labels([each for each in sentences if each.lang != withheld])
            settings = {"start": options.encoder, "epochs": EPOCHS, "rate": options.rate}
            train(Job(train=splits.train, dev=splits.dev, folder=folder, **settings))
        finder = load_finder(folder)
        for lang in LANGUAGES if withheld == "none" else [withheld]:
            test = [each for each in sentences if (each.lang, each.split) == (lang, "test")]
            print(f"withheld: {withheld}. {lang}: {evaluate(finder, test).mean_span_f1:.3f}")


if __name__ == "__main__":
    main()
