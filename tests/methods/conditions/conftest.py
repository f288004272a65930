import random

import pytest

NOUNS = ["fan", "lid", "pump", "door"]
VERBS = ["rattles", "leaks", "sticks"]


@pytest.fixture(scope="session")
def invented():
    """Makes labelled records, half of which hold a condition at one end or the other."""

    def make(count, seed=0):
        chooser = random.Random(seed)
        records = []
        for number in range(count):
            claim = f"{chooser.choice(NOUNS)} {chooser.randrange(10**6)} {chooser.choice(VERBS)}"
            condition = f"when {chooser.choice(['wet', 'cold', 'full'])}"
            forms = [f"{claim} {condition}", f"{condition} {claim}", f"{claim} a lot", claim]
            text = forms[number % 4]
            start = text.find(condition)
            span = {"start": start, "end": start + len(condition), "label": "condition"}
            records.append({"text": text, "lang": "en", "spans": [span] if start >= 0 else []})
        return records

    return make
