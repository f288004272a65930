"""Write an invented export of a bike-hire app's reviews, large enough to show trends.

python examples/make_demo_export.py demo.csv

Release 5.2 breaks unlocking, so that `sayso report demo.csv` has something to find rising.
"""

import csv
import random
import sys
from datetime import date, timedelta
from pathlib import Path

REVIEWS = 4000
FIRST_DAY = date(2026, 1, 12)
RELEASES = {"5.2": 150, "5.1": 80, "5.0": 0}
DAYS = 190
NOT_ENGLISH = ("La ", "Le ", "L'", "Me ", "Troppo", "Deberían", "Il ")

UNLOCKING = """The bike won't unlock|Could not unlock the bike|The bike does not unlock when I scan
the code|The bike never unlocks if the signal is weak|La bici no se desbloquea"""
# Each topic has its weight and its wordings.
COMPLAINTS = {
    UNLOCKING: 4,
    """Customer support never answers|No reply from customer service|Terrible customer care|Le
    service client ne répond jamais|I left because customer support never answered""": 10,
    """I was charged twice|They charged me twice for one ride|I got charged twice when the app
    restarted|Me cobraron dos veces|I cancelled because they charged me twice""": 8,
    """The app crashes when I open the map|It crashes whenever I open the map|The app keeps
    crashing|L'app plante quand j'ouvre la carte|It crashes after I take the parking photo""": 7,
    """No bikes available at rush hour|There are never any bikes available|No bikes are available
    when it rains|I was late for work because no bikes were available""": 6,
    """The brakes were broken|Broken brakes again|The brakes are broken on half of them|I had to
    walk because the brakes were broken""": 5,
    """Too expensive|It is far too expensive|Troppo caro|It gets expensive if you ride every
    day|I switched to the bus because it is too expensive""": 5,
    """The battery died halfway|The battery dies when you go uphill|Dead battery again""": 4,
    """The map shows the wrong station|Wrong station on the map|The map had the wrong station""": 3,
    """Still no refund|They refuse to refund me|I never got my refund""": 3,
    """The seats are dirty|Filthy seats|The seat was dirty""": 2,
}
REQUESTS = {
    """Please add a dark mode|I wish it had a night theme|Please add dark mode because the white
    map is blinding|Deberían añadir un modo oscuro|Il faudrait un mode sombre""": 9,
    """Please add more stations|You should build more stations|I wish there were more
    stations|Deberían poner más estaciones""": 8,
    """Please let us reserve a bike|I wish I could reserve a bike|It would be nice to reserve
    bikes""": 6,
    """Please add a monthly pass|You should offer a monthly pass|I wish there was
    a monthly pass""": 5,
    """Please remove the ads|You should get rid of the ads|Please stop the adverts""": 4,
    """Please add child seats|I wish the bikes had child seats""": 3,
    """Please show the battery level|It should show the battery level""": 3,
    """Please support Apple Pay|You should accept Apple Pay""": 2,
    """Please add bigger baskets|I wish the basket was bigger""": 2,
    """Please provide helmets|They should provide helmets""": 1,
    """Please fix it|Please fix this""": 3,
}
PRAISE = {
    """Great app|Love it|Very good|Excellent|Works well|Easy to use|Smooth rides""": 12,
    """I highly recommend it|I would recommend this app|I recommend it to everyone""": 3,
    """It is perfect for commuting|Great for commuters|Ideal for short trips""": 3,
    """I use it to get to work|I signed up to avoid traffic|I ride to stay fit""": 3,
    """I love it because it is faster than the bus|I use it because parking is impossible""": 2,
    """Check the brakes before you ride|Make sure to check the tyres""": 1,
}
ENDINGS = {"""Very disappointing|Awful|I do not recommend it|Avoid this app|So annoying""": 1}


def wording(topics: dict[str, int], chooser: random.Random) -> str:
    (topic,) = chooser.choices([*topics], [*topics.values()])
    return " ".join(chooser.choice(topic.split("|")).split()) + chooser.choice("..!")


def review(number: int, chooser: random.Random) -> list[object]:
    day = chooser.randrange(DAYS)
    version = next(name for name, released in RELEASES.items() if day >= released)
    is_unhappy = chooser.random() < 0.4
    complaints = COMPLAINTS | {UNLOCKING: 25} if version == "5.2" else COMPLAINTS
    parts = [wording(complaints if is_unhappy else PRAISE, chooser)]
    further = [(REQUESTS, 0.4), (ENDINGS, 0.3) if is_unhappy else (PRAISE, 0.3)]
    parts += [wording(topics, chooser) for topics, odds in further if chooser.random() < odds]
    # A review keeps to one language.
    parts = [part for part in parts if part.startswith(NOT_ENGLISH)][:1] or parts
    rating = chooser.choice((1, 1, 1, 2, 2, 3) if is_unhappy else (3, 4, 4, 5, 5, 5, 5))
    product = chooser.choice(("Android", "Android", "iPhone"))
    text = " ".join(dict.fromkeys(parts))
    return [number, FIRST_DAY + timedelta(day), rating, version, product, text]


def main(path: Path) -> None:
    chooser = random.Random(0)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "date", "rating", "version", "platform", "review"])
        writer.writerows(review(number, chooser) for number in range(1, REVIEWS + 1))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
