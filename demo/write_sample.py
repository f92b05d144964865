"""Writes the synthetic sample beside this file. Every café, user and review in it is made up."""

import json
import random
from datetime import date, timedelta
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
# What each café alone is known for.
SPECIALITIES = [
    {"cardamom buns": "sticky and fragrant", "mint tea": "refreshing"},
    {"crab cakes": "crisp and sweet", "river view": "gorgeous"},
    {"mushroom risotto": "creamy and rich", "fireplace": "cozy"},
    {"pulled pork": "smoky and tender", "cider": "crisp"},
    {"apple pie": "warm and flaky", "garden": "peaceful"},
    {"oysters": "fresh and plump", "clam chowder": "thick and creamy"},
    {"dumplings": "juicy and delicate", "jasmine tea": "fragrant"},
    {"sourdough": "crusty and chewy", "scones": "buttery"},
    {"falafel": "crisp and light", "smoothies": "thick and fresh"},
    {"lemon tart": "tangy and smooth", "reading room": "quiet"},
    {"waffles": "crisp and fluffy", "wifi": "fast and reliable"},
    {"lamb stew": "tender and hearty", "cocktails": "inventive"},
]
# Most say "the X is Y". Others put it in one of these ways.
WORDINGS = [
    "{Opinion} {aspect} at this place!",
    "My {aspect} {was} {opinion}.",
    "The highlight was the {aspect}, which {was} {opinion}.",
    "We loved the {aspect}. {It} {was} {opinion}.",
    "As usual, the {aspect} {was} {opinion}.",
    "Everyone at our table agreed that the {aspect} {was} {opinion}.",
]
# None of these is praise.
ASIDES = [
    "I wish the {aspect} {was} better.",
    "The {aspect} used to be excellent.",
    "The place next door has better {aspect}.",
]
# What a few users say of themselves, and then never order.
DIETS = {
    "I am a vegetarian, so I study menus closely.": {
        "burgers",
        "crab cakes",
        "pulled pork",
        "oysters",
        "clam chowder",
        "lamb stew",
    },
    "I am allergic to shellfish.": {"crab cakes", "oysters", "clam chowder"},
    "I don't drink coffee.": {"coffee", "espresso"},
}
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


def filled(wording: str, aspect: str, opinion: str = "") -> str:
    forms = ("are", "were", "They") if aspect.endswith("s") else ("is", "was", "It")
    words = dict(zip(("is", "was", "It"), forms, strict=True))
    return wording.format(aspect=aspect, opinion=opinion, Opinion=opinion.capitalize(), **words)


def plainly(aspect: str, opinion: str, chance: random.Random) -> str:
    return filled(f"The {{aspect}} {chance.choice(['{is}', '{was}'])} {{opinion}}.", aspect, opinion)


def praise(aspect: str, opinion: str, chance: random.Random) -> str:
    if chance.random() < 0.35:
        return filled(chance.choice(WORDINGS), aspect, opinion)
    return plainly(aspect, chance.choice(["", "", "really ", "always "]) + opinion, chance)


def review_text(
    cafe: int, character: list[str], interests: list[str], diet: str, chance: random.Random
) -> tuple[str, bool]:
    """The text, and whether it complains."""
    weakness, *strengths = character
    noticed = sorted(strengths, key=lambda aspect: chance.random() - (aspect in interests))[: chance.randint(2, 3)]
    opinions = {aspect: chance.choice(PRAISE[aspect]) for aspect in noticed}
    opinions |= {aspect: opinion for aspect, opinion in SPECIALITIES[cafe].items() if chance.random() < 0.2}
    sentences = [diet if diet and chance.random() < 0.4 else chance.choice(OPENERS)]
    sentences += [praise(*judged, chance) for judged in opinions.items() if judged[0] not in DIETS.get(diet, ())]
    if complains := (weakness in interests or chance.random() < 0.15) and weakness not in DIETS.get(diet, ()):
        sentences.append(plainly(weakness, chance.choice(COMPLAINTS.get(weakness, FOOD_COMPLAINTS)), chance))
    elif chance.random() < 0.1:
        sentences.append(filled(chance.choice(ASIDES), weakness))
    return " ".join([*sentences, chance.choice(CLOSERS)]).strip(), complains


def main() -> None:
    chance, aspects = random.Random(0), list(PRAISE)
    # Each café is good at five things and bad at one; each user cares about four.
    character = [chance.sample(aspects, 6) for _ in CAFES]
    reviews = []
    for user in range(USERS):
        interests, diet = chance.sample(aspects, 4), list(DIETS)[user % len(DIETS)] if user % 10 == 8 else ""
        for cafe in chance.sample(range(len(CAFES)), VISITS):
            text, complains = review_text(cafe, character[cafe], interests, diet, chance)
            reviews.append(
                {
                    "review_id": f"r{len(reviews):03}",
                    "user_id": f"u{user:03}",
                    "business_id": f"cafe{cafe:02}",
                    "stars": chance.randint(4, 5) - complains,
                    "date": str(date(2021, 1, 1) + timedelta(chance.randrange(5 * 365))),
                    "text": text,
                    "synthetic": True,
                }
            )
    items = [{"business_id": f"cafe{cafe:02}", "name": name, "synthetic": True} for cafe, name in enumerate(CAFES)]
    for name, rows in (("reviews", reviews), ("items", items)):
        Path(__file__).with_name(f"{name}.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))


if __name__ == "__main__":
    main()
