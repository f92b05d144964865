"""Writes the synthetic sample beside this file. Every café, user and review in it is made up."""

import json
import random
from pathlib import Path

PRAISE = {
    "coffee": ["rich and smooth", "strong and fresh", "excellent", "delicious"],
    "espresso": ["rich and smooth", "excellent", "perfect"],
    "croissants": ["flaky and buttery", "fresh", "delicious"],
    "pancakes": ["light and fluffy", "delicious", "amazing"],
    "soup": ["warm and hearty", "tasty", "delicious"],
    "salads": ["crisp and fresh", "fresh", "excellent"],
    "burgers": ["juicy and flavorful", "tasty", "amazing"],
    "cheesecake": ["rich and creamy", "delicious", "perfect"],
    "staff": ["friendly and helpful", "friendly", "attentive"],
    "service": ["fast and friendly", "quick", "excellent"],
    "patio": ["quiet and lovely", "beautiful", "spacious"],
    "prices": ["reasonable", "fair", "affordable"],
}
COMPLAINTS = {
    "staff": ["rude", "unfriendly"],
    "service": ["slow", "terrible"],
    "patio": ["dirty", "noisy"],
    "prices": ["too high", "ridiculous"],
}
FOOD_COMPLAINTS = ["bland", "disappointing", "awful"]
OPENERS = [
    "I stopped by after work.",
    "My sister took me here for lunch.",
    "We came in to get out of the rain.",
    "I had walked past it for months.",
    "This was our second visit.",
    "My train was late, so I had an hour to spare.",
]
CLOSERS = ["I will be back.", "We stayed until closing.", "I parked round the corner.", "My kids came along.", "", ""]
CAFES = ["Copper Kettle", "Blue Heron", "Juniper Table", "Old Tram Depot", "Little Orchard", "Harbour Light"]
CAFES += ["Paper Lantern", "Mill Lane", "Green Awning", "North Window", "Red Bicycle", "Stone Bridge"]
USERS, VISITS = 120, 6


def verb(aspect: str, chance: random.Random) -> str:
    return chance.choice(["are", "were"] if aspect.endswith("s") else ["is", "was"])


def praise(aspect: str, chance: random.Random) -> str:
    opinion = chance.choice(PRAISE[aspect])
    if chance.random() < 0.2:
        return f"{opinion.capitalize()} {aspect} at this place{chance.choice('.!')}"
    degree = chance.choice(["", "", "really ", "always "])
    return f"The {aspect} {verb(aspect, chance)} {degree}{opinion}{chance.choice('..!')}"


def complaint(aspect: str, chance: random.Random) -> str:
    return f"The {aspect} {verb(aspect, chance)} {chance.choice(COMPLAINTS.get(aspect, FOOD_COMPLAINTS))}."


def main() -> None:
    chance, aspects = random.Random(0), list(PRAISE)
    # Each café is good at five things and bad at one; each user cares about four.
    character = [chance.sample(aspects, 6) for _ in CAFES]
    reviews = []
    for user in range(USERS):
        interests = chance.sample(aspects, 4)
        for cafe in chance.sample(range(len(CAFES)), VISITS):
            weakness, *strengths = character[cafe]
            noticed = sorted(strengths, key=lambda aspect: chance.random() - (aspect in interests))[
                : chance.randint(2, 3)
            ]
            unhappy = weakness in interests or chance.random() < 0.15
            sentences = [chance.choice(OPENERS), *(praise(aspect, chance) for aspect in noticed)]
            sentences += [complaint(weakness, chance)] * unhappy + [chance.choice(CLOSERS)]
            reviews.append(
                {
                    "review_id": f"r{len(reviews):03}",
                    "user_id": f"u{user:03}",
                    "business_id": f"cafe{cafe:02}",
                    "stars": chance.randint(4, 5) - unhappy,
                    "text": " ".join(sentences).strip(),
                    "synthetic": True,
                }
            )
    items = [{"business_id": f"cafe{cafe:02}", "name": name, "synthetic": True} for cafe, name in enumerate(CAFES)]
    for name, rows in (("reviews", reviews), ("items", items)):
        Path(__file__).with_name(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
