"""Aspects that have several names. Only names that can stand for each other are listed: pork is not beef."""

import re
from functools import lru_cache

from justirec.text.inflection import aspect_name

_GROUPS = """
staff, employee, personnel, worker, crew, staff member, waitstaff
waiter, waitress, server
bartender, barman, barkeep
host, hostess, maitre d
reception, front desk, receptionist
housekeeping, housekeeper, maid, cleaning staff
customer service, customer support, tech support, technical support, customer care
atmosphere, ambience, ambiance, vibe, atmo
decor, décor, decoration, interior, inside
music, soundtrack, ost
price, pricing, cost, price tag, price point
value, value for money, bang for the buck
portion, serving, portion size, serving size, helping
taste, flavor, flavour
smell, scent, aroma, fragrance, odor, odour
selection, variety, assortment
appetizer, appetiser, starter
entree, entrée, main course, main dish
fries, fry, french fries, frite
burger, hamburger
soda, soft drink
donut, doughnut
vegetable, veggie
barbecue, bbq, barbeque
omelet, omelette
shrimp, prawn
patio, terrace, outdoor seating
wait, wait time, waiting time, line, queue
bathroom, restroom, washroom
wifi, internet, wireless, wireless internet, internet connection, internet access, wifi connection, wlan
elevator, lift
pool, swimming pool
gym, fitness center, fitness centre, fitness room
air conditioning, air conditioner, ac, a/c, aircon
parking, car park, parking lot
bed, mattress
couch, sofa
fridge, refrigerator
tv, television
neighborhood, neighbourhood
shipping, delivery, shipment
packaging, package, packing
instruction, manual, direction, user manual, documentation
setup, installation, install, assembly
screen, display
battery, battery life
cable, cord
trackpad, touchpad
headphone, earphone
mic, microphone
amp, amplifier
sound, audio, sound quality, audio quality
photo, picture, image
app, application
build quality, construction, build, workmanship, craftsmanship
fabric, material
color, colour
size, sizing
pants, trouser
zipper, zip
graphics, visual, graphic
story, plot, storyline, narrative, story line
dialogue, dialog
developer, dev
multiplayer, online play
bug, glitch
framerate, fps
movie, film
author, writer
instructor, teacher, professor, lecturer, prof
"""
_JOINTS = re.compile(r"[\s-]+")


def _spelling(name: str) -> str:
    """ "wi-fi", "wi fi" and "wifi" are one."""
    return _JOINTS.sub("", name.replace("&", "and"))


_SENSES = {
    _spelling(aspect_name(name)): _spelling(group.partition(",")[0])
    for group in _GROUPS.strip().splitlines()
    for name in group.split(", ")
}


@lru_cache(1 << 16)
def sense_of(aspect: str) -> str:
    """A key that an aspect's synonyms and other spellings share. `aspect` is an `aspect_name`."""
    return _SENSES.get(spelling := _spelling(aspect), spelling)
