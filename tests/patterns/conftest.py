import csv
import random

import pytest

from sayso.records import Document

OPENINGS = [
    "honestly",
    "sadly",
    "overall",
    "frankly",
    "yesterday",
    "today",
    "anyway",
    "somehow",
    "again",
    "lately",
]


def invented_reviews(count, seed=0):
    """Fans call the battery life great or superb, critics poor or awful; the rest is noise."""
    chooser = random.Random(seed)
    noise = [f"{a}{b}" for a in ("zor", "quib", "vex", "plo", "jun") for b in "abcdefghiklmnop"]
    for number in range(1, count + 1):
        side = chooser.choice(["fan", "critic"])
        verdict = chooser.choice(["great", "superb"] if side == "fan" else ["poor", "awful"])
        phrase = chooser.choice(
            [f"the Battery Life is {verdict}", f"{chooser.randint(2, 40)} hours of battery life"]
        )
        before, after = chooser.choice(OPENINGS), " ".join(chooser.sample(noise, 2))
        text = f"Bought it 🙂, {before} {phrase} for {after}. It is what it is."
        yield Document(text, number, meta={"side": side})


@pytest.fixture(scope="session")
def reviews():
    return list(invented_reviews(300))


@pytest.fixture
def reviews_csv(reviews, tmp_path):
    with (tmp_path / "reviews.csv").open("w", encoding="utf-8", newline="") as file:
        rows = ([each.id, each.text, each.meta["side"]] for each in reviews)
        csv.writer(file).writerows([["id", "review", "side"], *rows])
    return "reviews.csv"
