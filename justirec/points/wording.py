"""The closed classes of English that phrasing and writing go by."""

from functools import lru_cache

from justirec.meaning.dictionary import is_gradable, is_word
from justirec.text.words import word_set

# Dropping one of these never makes a claim stronger.
STRESS = word_set("""very really so super extremely incredibly absolutely truly just also always still definitely quite
totally simply amazingly surprisingly wonderfully ridiculously insanely seriously genuinely especially particularly such
even both all most actually certainly highly completely utterly exceptionally remarkably unbelievably damn real way
overall consistently honestly literally pleasantly delightfully deliciously rather usually generally much""")
# These take more away than a sentence could show.
HEDGES = word_set("somewhat fairly kinda kind sort slightly little bit tad almost mostly relatively reasonably enough")
# They are kept as they were said: "hardly rattles" is less than "does not rattle".
PART_DENIALS = word_set("never hardly barely rarely seldom")
FAINT = word_set("""decent ok okay fine alright adequate acceptable average passable fair serviceable standard ordinary
different expected described advertised normal typical so-so""")
# They judge, and describe nothing. Those of the first line read well in a sentence.
PRINTABLE_PRAISE = (
    "delicious",
    "excellent",
    "great",
    "fantastic",
    "wonderful",
    "outstanding",
    "superb",
    "tasty",
    "good",
)
BLAND_PRAISE = frozenset(PRINTABLE_PRAISE) | word_set("""nice amazing awesome perfect best incredible terrific
phenomenal fabulous lovely cool exceptional stellar spectacular fab brilliant marvelous yummy delish yum divine heavenly
sublime killer top_notch top-notch spot_on on_point to_die_for out_of_this_world unbelievable unreal insane epic
favorite favourite fave greatest finest impressive magnificent splendid awsome scrumptious delectable delightful
remarkable extraordinary solid well perfectly beautifully nicely wonderfully flawlessly flawless impeccable superior
ideal special super top amazeballs bomb dope sick legit worthwhile positive neat unbeatable unmatched wicked
kickass rad serious tremendous crazy exquisite""")
PRINTABLE_BLAME = ("disappointing", "poor", "mediocre", "bad")
BLAND_BLAME = frozenset(PRINTABLE_BLAME) | word_set("""terrible horrible awful worst lousy crappy abysmal atrocious
dreadful horrendous meh subpar underwhelming unimpressive lackluster forgettable pathetic useless worthless garbage
trash junk overrated gross disgusting nasty not_good not_great not_nice poorly badly ridiculous stupid dumb lame
unacceptable wrong off unremarkable blah negative horrid""")
# The opinion model now and then takes these for praise.
NEVER_PRAISE = word_set("""prone susceptible vulnerable liable limited lacking overpriced flimsy faulty defective
unreliable inconsistent unstable""")
# Said of the reviewer, whatever the grammar.
FEELINGS = word_set("""happy pleased satisfied impressed glad thrilled amazed surprised excited disappointed unhappy sad
upset annoyed frustrated bored tired hooked addicted obsessed full stuffed lucky sorry content delighted blown sold
underwhelmed unimpressed dissatisfied angry confused worried shocked hungry proud grateful thankful stoked""")
# Said with the thing as their object.
LIKING_VERBS = word_set("love like enjoy recommend adore get try order hate dislike avoid skip")
# The reviewer does these, or they only say "good" or "bad".
VERDICT_VERBS = word_set("""appreciate buy prefer seem imagine believe think
want need miss crave go come return rock suck rule disappoint impress beat wow blow steal kill make take have do be dig
waste regret thank stand save praise suggest say give rave deserve win hit experience notice find see
encounter""")
# "The strings sound great" says more than "are great", but "the fabric feels soft" no more than "is soft".
SENSE_VERBS = word_set("sound look smell fit work run play perform")
COPULAS = word_set(
    "is are was were be been being it's they're that's 's seems seem seemed feels feel felt tastes taste tasted"
)
BARE_COPULAS = COPULAS - {"it's", "they're", "that's"}
LINKING_VERBS = word_set("is are was were feels feel felt seems seem")
DETERMINERS = word_set("the a an this these that those their its my our your his her some all every each both any")
PERSONAL = word_set("""i i'm i've i'd i'll im ive me my mine we we're we've us our ours he she him her his hers you your
you're you'll myself""")
# These point at something that a sentence would not show.
POINTING = word_set("""it its them they their that this these those there here one ones other others another same too as
than more less else either again now then yet far first last next previous former second old new which what who when""")
ITEM_PRONOUNS = word_set("it it's its they they're this these")
# Nouns that stand for the item, or for nothing in particular.
STAND_INS = word_set("thing product item unit purchase one stuff buy guy baby piece model version device gadget gem")
STAND_INS |= word_set("invention contraption gizmo title pair")
NO_ASPECTS = word_set("""everything anything something nothing time day night evening review star rating way job lot bit
part side point reason idea choice option addition people person friend family wife husband son daughter kid rest end
deal touch surprise plus bonus find year week month hour minute kind type sort experience visit trip money order thanks
result problem issue complaint fact matter moment start work example amount memory bottom area condition company
brand gift present job love fun one use need change difference alternative replacement upgrade improvement take
genre mix mixture combination benefit situation potential investment purpose name""")
NO_ASPECTS |= word_set("small medium large petite xs xxs xl")
# "At this price" does not say what the item is.
PROPERTIES = word_set(
    "price size color colour quality range level season style feature age value concept length weight"
)
PROPERTIES |= word_set("fit sound tone service material fabric look")
NOT_THE_ITEM = STAND_INS | NO_ASPECTS | PROPERTIES
# Alone, one of these is the item, whatever else it is called.
ANY_ITEM = word_set("tool accessory equipment machine garment")
# In a review of one of these, "it" is mostly a dish or a room.
LODGINGS = word_set("hotel inn resort motel hostel apartment flat guesthouse lodge cabin property")
VENUES = word_set("""place restaurant hotel bar cafe café shop store spot joint bakery diner pub inn resort motel hostel
brewery salon spa location establishment bistro eatery market deli gastropub brewpub tavern pizzeria steakhouse
taqueria trattoria brasserie cafeteria coffeehouse creamery winery boutique""")
# An item is one of these, and does not have one.
GENRES = word_set("""shooter platformer rpg jrpg arpg roguelike roguelite metroidvania shmup simulator sim
puzzler brawler fighter racer novel thriller memoir documentary sequel remake remaster crawler clone adventure rts
vn moba mmo mmorpg fps tps crpg roguelite sandbox""")
# Praise that a shop would put another way.
PRINTED_AS = {"cheap": "inexpensive", "addicting": "addictive", "comfy": "comfortable", "light weight": "lightweight"}
PRINTED_AS |= {"long lasting": "long-lasting", "easy to setup": "easy to set up"}
OF_A_LOW_PRICE = word_set("cheap inexpensive affordable priced price money")
VENUE_PRINTED_AS = dict.fromkeys(["delicious", "tasty"], "great")
PRICE_PRINTED_AS = dict.fromkeys(["cheap", "inexpensive", "small"], "low")
PRICE_PRINTED_AS |= dict.fromkeys(["expensive", "pricey", "overpriced"], "high")
# Each of these may be "they".
PEOPLE = word_set("staff service team crew support management company developer dev host owner server waiter kitchen")
# These follow a name, and are no part of it: "a great microphone period".
AFTERTHOUGHTS = word_set("period today overall money hands everyday imo imho tbh btw lol")
NEVER_IT = word_set("price value cost quality construction")
# They are said of the dish that was just named.
FACETS = word_set("flavor flavour taste texture")
# Every item is praised for these, so it takes more than "great" to say something of them.
COMMONPLACE = word_set("""food place restaurant hotel service staff quality price value game book meal dish drink menu
spot location atmosphere room stay course performance design feature look size color content detail taste flavor""")
NOT_OF_A_NAME = DETERMINERS | BLAND_PRAISE | word_set("little whole entire actual overall new fresh real own lil cent")
# "My needs" cannot become "the needs".
THE_REVIEWERS_OWN = NO_ASPECTS | word_set(
    "expectation purpose taste liking budget style life opinion mind standard book"
)
# "Great for the most part" and "fun in the beginning" take more away than they add.
HEDGING_NOUNS = word_set(
    "part beginning sense case genre era theory title most extent general while start place moment"
)
WITH_THE_PRAISE = word_set(
    "built made sounding looking tasting size sized quality priced designed fitting cooked playing"
)
MANNERS = word_set("""well perfectly reasonably poorly beautifully nicely cheaply badly freshly fairly moderately
solidly expertly skillfully brilliantly wonderfully lightly generously tastefully cleverly sturdily""")
DEGREES = word_set("heavily thickly richly fully finely carefully")
AS_ADVERB = {"good": "well", "perfect": "perfectly", "nice": "nicely", "smooth": "smoothly", "slow": "slowly"}
AS_ADVERB |= dict.fromkeys(["excellent", "awesome", "amazing", "fantastic", "wonderful"], "great")
SET_PHRASES = {phrase for phrase in BLAND_PRAISE if " " in phrase} | word_set("""high_quality low_quality poor_quality
good_quality heavy_duty user_friendly kid_friendly family_friendly worth_the_money worth_the_price worth_the_wait
true_to_size long_lasting light_weight fast_paced laid_back""")
# These say nothing without the words that follow them, which open with this one.
INCOMPLETE = {
    "close": "to",
    "similar": "to",
    "worthy": "of",
    "full": "of",
    "worth": "the",
    "packed": "with",
    "filled": "with",
    "loaded": "with",
    "suitable": "for",
}
NEED_A_MANNER = word_set("designed made built constructed worked structured written done cooked priced located")
# These often name a kind of thing: "soft shell", "hot chocolate".
CLASSING = word_set(
    "soft hot cold sweet spicy big small large deep thin thick dry dark light rich raw wild classic sour quick heavy"
)
# After a noun these make one word with it: "gluten free".
SUFFIXES = word_set("free friendly proof safe resistant heavy")
# Alone, these say little more than "good".
VAGUE = word_set("""easy simple fun cute interesting enjoyable entertaining pleasant beautiful useful handy strong
engaging correct helpful captivating classic free satisfying effective sweet straight pure nifty
functional efficient playable filling obligatory active appealing""")
EASE = word_set("easy simple hard difficult quick tough impossible tricky")
NEED_AN_OBJECT = word_set("beat take get put make have see do be go keep say tell find set pick figure miss lose")
NEED_AN_OBJECT |= word_set("listen care work deal look talk walk stay sleep sit live become")
OPPOSED_KINDS = {
    frozenset(pair.split())
    for pair in word_set(
        "small_large small_big hot_cold thin_thick short_long sweet_savory light_dark old_new high_low"
    )
}
# "The hinge issue" is no part of an item.
MATTERS = word_set("issue problem solution exception sort type kind")
DELIVERY = word_set(
    "shipping shipment shipper delivery seller vendor package packaging packing box courier postage arrival amazon"
)
# These make any aspect one of the delivery: "shipping time".
OF_THE_DELIVERY = word_set("shipping shipment delivery transaction")
DELIVERY_VERBS = word_set("shipped delivered arrive arrived arrives packaged ships")

_PAST = """held hold, kept keep, broke break, fell fall, ran run, came come, went go, felt feel, got get, made make,
took take, wore wear, froze freeze, stood stand, did do, had have, has have, does do, goes go, gave give, lost lose,
stuck stick, tore tear, shrank shrink, shrunk shrink, bent bend, hung hang, slid slide, sat sit, left leave, died die,
fit fit, cut cut, set set, hurt hurt, put put, let let, shut shut, drew draw, shone shine, brought bring, dies die"""
_BASES = dict(pair.split() for pair in _PAST.split(","))


@lru_cache(1 << 14)
def base_form(verb: str) -> str:
    """ "stays", "stayed" and "stay" give "stay"."""
    if verb in _BASES:
        return _BASES[verb]
    if verb.endswith(("ies", "ied")):
        return f"{verb[:-3]}y"
    if verb.endswith("ed") and not verb.endswith("eed"):
        doubled = len(verb) > 4 and verb[-3] == verb[-4] and verb[-3] not in "lsfz"
        stems = [verb[:-3]] if doubled else [verb[:-2]] if _keeps_no_e(verb[:-2]) else [verb[:-1], verb[:-2]]
        return next(filter(is_word, stems), verb[:-2])
    if verb.endswith(("sses", "shes", "ches", "xes", "zzes")):
        return verb[:-2]
    return verb[:-1] if verb.endswith("s") and not verb.endswith(("ss", "us")) else verb


def _keeps_no_e(stem: str) -> bool:
    """ "last" and "work" are whole, though "hop" might be "hope"."""
    return len(stem) > 2 and not set(stem[-2:]) & set("aeiouvgcslz") and is_word(stem)


def article(word: str) -> str:
    return "an" if word[:1] in "aeiou" and not word.startswith(("uni", "use", "eu", "one")) else "a"


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return f"{verb}es"
    return f"{verb[:-1]}ies" if verb.endswith("y") and verb[-2] not in "aeiou" else f"{verb}s"


@lru_cache(1 << 14)
def plain_degree(adjective: str) -> str | None:
    """ "freshest" and "friendlier" give "fresh" and "friendly". None for a word that compares nothing."""
    if adjective in ("better", "worse"):
        return "good" if adjective == "better" else "bad"
    for ending, other in (("est", "er"), ("er", "est")):
        stem = adjective.removesuffix(ending)
        if stem != adjective and len(stem) > 2 and is_word(stem + other) and not is_gradable(adjective):
            stems = [f"{stem[:-1]}y"] if stem[-1] == "i" else [stem[:-1]] * (stem[-1] == stem[-2] not in "ls")
            return next(filter(is_gradable, [*stems, stem, f"{stem}e"]), None)
    return None
