"""General English, lower case. `_` joins the words of a phrase, and every "n't" word is written `not`.

The longest entry of any list takes its words, so `not_beat` is praise and has no negator in it.
"""


def _words(text: str) -> frozenset[str]:
    return frozenset(entry.replace("_", " ") for entry in text.split())


# Opinions about what follows them.
LIKES = _words("""love loves loved loving enjoy enjoys enjoyed liked adore adored recommend recommended appreciate
appreciated crave not_beat not_get_enough not_go_wrong must_try fan_of kudos not_say_enough not_stop_eating devoured
not_resist not_put_it_down""")
DISLIKES = _words("""hate hates hated dislike disliked avoid skip lack lacks lacked lacking regret waste wasted ruined
ruins not_stand not_care_for needs_more needed_more could_use beware forgot messed_up screwed_up""")

PRAISE = LIKES | _words("""good great excellent amazing awesome fantastic wonderful superb outstanding perfect best
better nice nicer nicest nicely lovely beautiful beautifully gorgeous stunning fabulous terrific incredible phenomenal
exceptional spectacular brilliant marvelous magnificent stellar splendid sublime divine heavenly heaven delightful
delight pleasant pleasure enjoyable impressive impressed impeccable flawless flawlessly perfectly perfection
wonderfully superior ideal favorite favourite fave greatest finest exquisite extraordinary remarkable memorable
delicious delish tasty yummy yum flavorful flavourful scrumptious delectable savory succulent juicy tender fresh
freshest freshly crisp crispy fluffy moist hearty refreshing satisfying satisfied addictive mouthwatering authentic
appetizing friendly friendliest helpful attentive courteous polite gracious welcoming accommodating knowledgeable
professional prompt promptly efficient speedy quick fast responsive reliable dependable consistent accurate precise
durable sturdy solid rugged comfortable comfy cozy cosy soft smooth spacious roomy clean spotless charming inviting
relaxing relaxed romantic elegant stylish chic classy sleek cute adorable attractive flattering flatters vibrant
lively fun cool neat handy useful convenient easy easier effortless intuitive versatile portable lightweight
breathable affordable inexpensive reasonable reasonably bargain generous plentiful ample abundant extensive worth
worthwhile unique creative inventive innovative interesting entertaining engaging happy pleased thrilled decent clear
effective stable healthy luxurious tasteful gem winner highlight compliments top_notch top_-_notch to_die_for spot_on
on_point first_rate out_of_this_world well_made well_-_made well_built well_designed well_prepared well_seasoned
well_cooked well_priced not_be_beat not_be_better not_be_happier not_be_nicer not_be_more_pleased not_have_been_better
not_have_been_nicer not_ask_for second_to_none above_average melt_in_your_mouth melts_in_your_mouth tastiest cutest
softest coolest easiest friendlier tastier fresher faster amazed unbeatable unforgettable unbelievable superbly
expertly deliciously excellently fantastically killer rocks steal superlative exemplary sensational luscious silky
delicate fragrant aromatic flaky homemade hospitable personable cordial cheerful considerate thoughtful caring skilled
talented competent capable patient timely swift snappy seamless seamlessly smoothly intimate homey upbeat trendy hip
quaint sophisticated refined classic timeless feminine slimming vivid powerful robust compact adjustable varied
diverse eclectic imaginative exciting fair unpretentious immaculate tidy pristine peaceful comforting comfortably
laid_back laid_-_back loud_and_clear a_must a_hit a_treat a_plus a_dream a_breeze like_a_charm hit_the_spot
hits_the_spot well_constructed well_presented well_-_prepared well_-_priced like_a_glove enthusiastic awsome
accomodating excelent exellent delicous mouth_watering mouth_-_watering full_of_flavor piping_hot efficiently""")

# Denying one of these is no praise.
DAMNING = _words("""terrible horrible awful worst disgusting atrocious dreadful horrendous abysmal appalling inedible
hate hated horrid""")
BLAME = _words("""bad badly worse poor poorly mediocre lousy crappy crap junk garbage trash rubbish sucks suck sucked
pathetic subpar inferior unacceptable disappointing disappointed disappoint disappoints disappointment letdown
underwhelming underwhelmed unimpressive unimpressed overrated lackluster forgettable uninspired boring dull meh bland
tasteless flavorless flavourless stale soggy greasy oily salty mushy rubbery watery burnt overcooked undercooked
overdone lukewarm rancid rotten spoiled gross nasty yuck unappetizing rude rudely unfriendly unhelpful inattentive
unprofessional incompetent arrogant snobby snooty pretentious condescending obnoxious surly careless clueless
indifferent ignored slow sluggish laggy buggy glitchy unresponsive unreliable inconsistent inaccurate unstable
defective faulty broken broke breaks crashes crashed freezes froze died failed fails useless unusable worthless flimsy
fragile shoddy cheaply clunky bulky cumbersome awkward uncomfortable unflattering unattractive ugly frumpy shapeless
itchy scratchy dirty filthy smelly dingy cramped noisy deafening blurry grainy tinny overpriced over_priced
over_-_priced expensive pricey pricy costly outrageous ripoff rip_off skimpy annoying annoyed irritating frustrating
frustrated confusing difficult inconvenient unpleasant unhappy dissatisfied painful wrong problem problems issue
issues complaint complaints complain flaw flaws defect drawback downside hassle nightmare disaster shame unfortunately
sadly fell_apart falls_apart stopped_working took_forever takes_forever below_average sub_par nothing_special so_-_so
let_down to_be_desired hard_to just_ok just_okay blah unremarkable uninspiring uninteresting unexciting insipid
inauthentic overpowering overbearing fatty gristly gritty slimy moldy bruised wilted limp burned overcharged
exorbitant rushed abrupt curt snotty nonexistent non_-_existent inadequate insufficient inefficient inept disorganized
clumsy tacky shabby drab sterile stuffy overcrowded miserable lame stupid dumb irritated disgusted upset sick horrific
hideous unwearable unreadable unbearable scratched ripped torn leaks leaked peeling muddy muffled harsh wobbly finicky
fiddly sloppily not_last low_point unaccommodating sketchy lumpy uneven meaningless trouble overated dissapointed
dissapointing over_cooked under_cooked bummer""")
BLAME |= DISLIKES | DAMNING
# Complaints when said of a thing ("the soup was cold"), not when naming it ("a cold beer"). A corpus can overrule.
FAULTS = _words("""cold dry tough chewy weak limited loud crowded stiff rough weird odd strange average ordinary tiny
tight baggy boxy dated outdated missing messy sloppy ridiculous sad ok okay alright dead fake loose cracked""")

# Polarity that turns on the noun: high quality, high price.
MORE = _words("high higher long longer big bigger large larger huge steep hefty heavy enormous massive")
LESS = _words("low lower short shorter small smaller tiny minimal cheap cheaper no zero")
BURDENS = _words("price cost bill fee wait line queue delay noise hum hiss lag latency glare risk")
BENEFITS = _words("""quality value life portion serving selection variety choice resolution capacity performance
flavor flavour taste""")

# Adjectives that point or count, and so judge nothing.
POINTERS = _words("""other same own first second third last next only few many much more most less least several such
whole entire main previous former current usual certain particular various different similar additional extra able
sure due available overall actual specific new old little half enough likely possible like non mini multi total
regular normal typical full true right left top bottom front back free black white red green blue yellow pink purple
brown grey gray orange navy damn super petite medium prime pro""")

NEGATORS = _words("not no never nothing none neither nor without hardly barely far_from less_than anything_but zero")
CONTRASTS = _words("but however though although yet except whereas")
EXCESS = _words("too overly excessively")
LINKS = _words("""look looks looked feel feels felt taste tastes tasted sound sounds sounded seem seems seemed smell
smells smelled come comes came arrive arrives arrived get gets got stay stays stayed remain remains run runs ran
work works worked fit fits a_bit a_little a_tad kind_of sort_of all both way super pretty""")

# What follows these is not asserted.
WISHES = _words("""wish wishes wished wishing if_only hope hoped hoping hopefully would could_be could_have
could've should_be should_have should've might_be might_have""")
DOUBTS = _words("""heard hear_that hear_the hear_it hear_they hear_their told was_told supposedly allegedly reportedly
apparently supposed_to claims claim claimed rumor people_say they_say everyone_says reviews_say reviews_said read_that
expected expecting wanted_to_love wanted_to_like used_to_be doubt wonder wondering whether not_think not_say not_call
not_sure not_believe not_find not_consider not_feel_like not_know_if not_know_why not_expect swore reviewers_said
reviewers_say""")
# "Looking for good coffee" has found none yet.
SEARCHES = _words("looking_for look_for searching_for in_search_of want wants wanted need needs needed prefer")
CONDITIONS = _words("if unless")
# An opinion does not reach across these: "better than the soup".
ASIDES = _words("than unlike despite besides instead aside apart compared considering while")
REASONS = _words("because since cause")

# Listed only so that their words count for nothing.
IDIOMS = _words("""not_only not_just not_to_mention no_wonder no_doubt without_a_doubt without_doubt no_matter
not_wait not_help not_believe_how not_hesitate not_miss not_forget nothing_but nothing_short_of or_not even_if as_if
if_not as_well as_expected than_expected than_i_expected than_we_expected as_i_expected what_i_expected would_expect
as_you_would good_luck at_best a_good_deal_of better_off never_heard not_heard ever_heard yet_to ice_cold
sweet_and_salty salty_and_sweet oh_well might_as_well pretty_much be_patient to_be_fair fair_amount no_frills
no_nonsense best_buy""")
# Nouns whose first word looks like an opinion.
COMPOUNDS = _words("""happy_hour hot_dog hot_dogs hot_sauce fast_food soft_drink soft_drinks hard_drive sour_cream
hard_drives hot_sauces happy_hours""")

_CUES = NEGATORS | CONTRASTS | EXCESS | WISHES | DOUBTS | SEARCHES | CONDITIONS | ASIDES | REASONS
# Never nouns, whatever the tagger says.
RESERVED = PRAISE | BLAME | FAULTS | IDIOMS | _CUES | {phrase for phrase in LINKS if " " in phrase}
MATCHED = RESERVED | LINKS | POINTERS | COMPOUNDS

# Singular nouns that name no property or part.
GENERIC = _words("""thing stuff something anything everything nothing someone anyone everyone one ones lot bit ton
couple bunch kind sort type part piece side half rest end number amount pair set plenty deal time day night week
weekend month year hour minute min second moment morning afternoon evening today tonight yesterday while summer winter
spring fall season monday tuesday wednesday thursday friday saturday sunday birthday christmas holiday occasion people
person guy girl man woman lady folk friend family wife husband boyfriend girlfriend son daughter kid child mom dad
mother father sister brother grandson granddaughter parent baby customer user buyer reviewer fan beginner group party
company place spot area town city world home house neighborhood way reason idea fact point matter question answer
chance luck opinion review star rating thanks thank job work use purpose need choice option alternative addition
change difference improvement result experience surprise plus bonus pro con expectation impression complaint problem
issue trouble mistake item product unit purchase buy gift present order visit trip try start money buck dollar lb lbs
pound inch foot mile oz etc others other example course version model brand name store shop business restaurant joint
establishment life love fun favorite compliment care note word sign news mind sense attention help hit must treat find
touch go return shame joke mess wow yum level degree situation condition term regard respect tad niece nephew boy date
conversation recommendation decision investment solution ability process event musician player mix pop medium
combination bite secret scene show smile feeling call walk west east north south inside outside weather traffic worker
mode toy tool tech machine gadget list staple bet factor aspect attempt effort plan story lesson manner fashion chunk
handful shot guest hand mouth middle share comparison excuse planet guitarist retailer generation information office
site xs xxs xl xxl tent breaker concept critic downtown looking sounding tasting priced feature function
technology system state replacement upgrade""")

# Generic alone, but not as the end of a compound.
COMPOUND_HEADS = _words("""life time hour list area level option choice store lot set piece end side point use mode mix
feature function technology system replacement upgrade""")

IRREGULAR_PLURALS = {
    "children": "child",
    "men": "man",
    "women": "woman",
    "feet": "foot",
    "teeth": "tooth",
    "mice": "mouse",
    "knives": "knife",
    "lives": "life",
    "wives": "wife",
    "leaves": "leaf",
    "loaves": "loaf",
    "halves": "half",
    "shelves": "shelf",
    "scarves": "scarf",
    "calves": "calf",
    "menus": "menu",
    "lenses": "lens",
    "buses": "bus",
    "chilies": "chili",
}
# Singulars that the rules would get wrong: their plural is just an "s" more.
PLAIN_PLURALS = _words("""cookie brownie smoothie veggie movie calorie hoodie selfie foodie hoagie goodie beanie
bootie freebie newbie shoe toe canoe quiche brioche ganache niche headache mousse""")
UNINFLECTED = _words("""series species lens news canvas bias gas pants jeans shorts tights leggings clothes fries
grits electronics acoustics graphics christmas thanks tennis chassis axis basis this""")
