"""The wordings that praise from the labels is rewritten into, by kind, one a line. `rewriting.py` fills them in.

(x|y)                 one of these
[+x] [-x] [=x]        words that praise, complain of or are neutral on the line's aspect, if it has one
{a}                   an aspect from the labels; {a+} and {a-} are praised and faulted with no such words
{o} {oer} {bad}       words that praised it, a comparative, and words that faulted something
{is} {was} {it} ...   agree with the aspect; so does the ending {s}
{name}                a line of PARTS, with an aspect of its own
{name:x} {name:-}     the same with its opinions void, or with its aspects faulted
{name:!}              the same with its words taken as complaints
{praise} {complaint}  a real sentence from the labels
"""

# A frame cannot be wrapped.
# ruff: noqa: E501

FAULT_VERBS = """
    snag jam slip crash freeze leak rust fade stick skip lag wobble squeak rattle break tear pill shrink fray chip crack
    peel stall buzz hum overheat disconnect fail disappoint clog tangle sag itch pinch scratch drip smudge stutter bend
    flicker wrinkle bunch chafe smell spill warp stain streak glitch creak clump irritate
"""
FAULT_NOUNS = """
    noise lag problems issues complaints trouble buzz hum glare leaks bugs crashes wait smell odor mess fuss hassle
    distortion static wobble aftertaste scratches delays defects glitches stains
"""
NUISANCES = """
    noise, street noise, road noise, construction noise, hallway noise, fan noise, train noise, smoke, cigarette smell,
    smell, mold, dust, glare, lag, input lag, static, hum, buzzing, ads, crashes, bugs, mosquitoes, heat, draft, music
"""
# Labelled sets often cut these in two.
COMPOUNDS = """
    mac and cheese, fish and chips, biscuits and gravy, chicken and waffles, shrimp and grits, rice and beans,
    chips and salsa, bread and butter, surf and turf, gin and tonic, hot and sour soup, salt and pepper squid,
    mac n cheese, mac & cheese, macaroni and cheese, spaghetti and meatballs, sweet and sour pork, pulled pork,
    fried chicken, mashed potatoes, sweet potato fries, smoked salmon, grilled cheese, short ribs, hot chocolate,
    french onion soup, bacon wrapped dates, deep dish pizza, baked beans, iced tea, soft shell crab, cream of tomato soup,
    ham and eggs, bacon and eggs, steak and eggs, franks and beans, bangers and mash, peaches and cream, pork and beans,
    cookies and cream, liver and onions, oil and vinegar, soup and salad combo, black and white cookie, rum and coke,
    lox and bagel, corned beef and cabbage, chips and guacamole, beet and goat cheese salad, ham and cheese croissant
"""

PARTS = {
    "the": "(the|the|the|the|the|the|their|our|my|your)",
    "oo": "({o}|{o}|{o} and {o}|{very} {o})",
    "very": "(very|really|so|super|quite|always|nice and|incredibly|truly|perfectly)",
    "thing": "({an} [+{o}] {a}|[+{o}] {a}|[+{o}] {a}|{an} [+{o}] and [+{o}] {a}|{an} [+{o}], [+{o}] {a})",
    "things": "({thing}|{thing}|{thing} and {thing})",
    "bare": "([+{o}] {a}|[+{o}] {a}|[+{o}] {a} and {bare}|[+{o}] and [+{o}] {a})",
    "better": "([+{oer}] {a}|[+{oer}] {a} and {better}|(much|far|way) [+{oer}] {a})",
    "plain": "{the} {a} ({is}|{is}|{was}) ([+{o}]|[+{o}]|{very} [+{o}]|[+{o}] and [+{o}]|{very} [+{o}] and [+{o}])",
    "past": "the {a} {was} ([+{o}]|{very} [+{o}]|[+{o}] and [+{o}])",
    "good": "({plain}|{plain}|{praise}|{praise}|{plain} and {plain})",
    "poor": "({complaint}|{the} {a} ({is}|{was}) [-{bad}])",
    "pro": "({bare}|{bare}|{plain}|{praise}|[+{o}]|{a+}|{a} {is} [+{o}]|[+no {fault}]|[+{o}] {a})",
    "con": "([-{bad}] {a}|[-{bad}] {a}|{poor}|[-{bad}]|{a-}|{plain:!}|{bare:!}|[-no] {a}|{a} {is} [-too {o}])",
    "bullet": "(- |- |* |• |-||1. |> )",
    "pros": "({bullet}{pro}|{bullet}{pro}\\n{bullet}{pro}|- {pro}\\n- {pro}\\n- {pro}|+ {pro}\\n+ {pro}|{pro}, {pro}.|{pro}.)",
    "cons": "({bullet}{con}|{bullet}{con}\\n{bullet}{con}|- {con}\\n- {con}\\n- {con}|{con}, {con}.|{con}.|{con}. {con}.)",
    "for": "(Pros|Pros|PROS|Pro|The good|Good|Likes|Positives|What I like|Upsides|Plus|Advantages|Strengths)(: |:\\n| - |\\n)",
    "against": """
        (Cons|Cons|Cons|CONS|cons|Con|The bad|Bad|Dislikes|Negatives|Minuses|Disadvantages)(: |: |:\\n|:\\n| - |\\n)
        (The cons|Bad things|Negative points|Weak points|Not so good|What I hated|The ugly|Gripes|Flaws|Lows)(: |:\\n|\\n)
        (What I don't like|What I dislike|Downsides|Downside|Drawbacks|Weaknesses|Problems|Complaints|Issues):( |\\n)
    """,
    "rival": """
        the (place|shop|spot|cafe|hotel|diner|bar|store|one|restaurant|joint) {away}
        (their|the|a|its) (competitor|competition|rival|other location|other branch|sister restaurant|other brand)
        (my|our) (old|previous|last|other|former|first|usual) (one|pair|phone|tablet|laptop|place|hotel|unit|model|set)
        the (old|older|previous|original|earlier|other|cheaper|last|pricier) (one|version|model|game|edition|brand)
        (every other|any other|another|some other) (place|brand|hotel|restaurant|model|game|shop)
        my (friend's|sister's|wife's|brother's|neighbor's) (one|model|tablet|phone|pair)
    """,
    "away": """
        (across the street|next door|down the road|around the corner|down the block|up the street|across town)
        (a few doors down|over the road|on the other side of town|two blocks away|opposite|we went to afterwards)
    """,
    "elsewhere": """
        (elsewhere|elsewhere|somewhere else|anywhere else|someplace else|{away})
        (at|from) (another|a different|some other|any other) (place|shop|brand|hotel|restaurant|seller|store)
    """,
    "claimer": """
        the (menu|listing|ad|advert|website|description|box|label|sign|brochure|seller|manufacturer|packaging|trailer)
        (the waiter|our server|the salesman|the owner|the company|the maker|the store page|the blurb|the developer)
        (everyone|everybody|my friend|a coworker|one reviewer|someone|the hype|their marketing)
    """,
    "claims": "(says|said|claims|claimed|promises|promised|states|insists|swore|boasts|brags|suggests|told us|assured me)",
    "denial": """
        (.|.|.|!)
        . (It is not|It isn't|Not true|Nope|Wrong|Lies|What a joke|Not even close|Yeah right|Hardly|I disagree|Not so).
        , but (it is not|that is not true|I don't see it|not for me|we saw none of that|no|I beg to differ).
        (, but|. But|. Sadly,|. Instead,|. In fact|. However,) {poor}.
    """,
    "then": """
        (Under|With) the (old|previous|former|original|last) (owner|owners|management|chef|manager|firmware|recipe)
        (Years ago|A few years back|Back in the day|In the past|Back then|Once upon a time|In the old days|Long ago)
        Before the (update|remodel|patch|move|change|takeover|redesign|sale|renovation|new owners came)
        (At first|Initially|Originally|In the beginning|At launch|When they first opened|When it was new|Formerly)
        (For the first|In the first) (week|month|few days|two weeks|year|few uses)
    """,
    "now": """
        (. Now|, but now|. These days|. Today|. Lately|. Since then|, now|. But now|. This time) (it is [-{bad}]|{poor}).
        (. Not anymore|. Not any more|, but not now|. No longer|. Those days are over|. That has changed|, but no more).
        (. Then|, then|, but then) (it all went downhill|it [-{verbed}]|it [-died]|things changed|it [-stopped working]).
    """,
    "event": """
        the (update|last patch|remodel|first wash|new owners came|chef left|warranty ran out|upgrade|second week)
        (it|they) (broke|died|changed the recipe|stopped working|got wet|fell apart|raised the prices|got popular)
        (last month|recently|last year|yesterday|a week ago|I washed it|I updated)
    """,
    "place": "(this place|the place|it|this hotel|this product|the restaurant|this game|this thing|the next version)",
    "kinds": """
        (small|half|medium|mini|regular) (and|or) (large|full|big|jumbo)
        (hot (and|or) cold|sweet (and|or) savory|mild (and|or) spicy|soft (and|or) firm|thin (and|or) thick)
        (large (and|or) small|light (and|or) dark|long (and|or) short|easy (and|or) hard|fresh (and|or) frozen)
    """,
    "box": "(☐|☐|□|{open} {close}) ({plain:x}|{o}|{bad}|{bare:x}|{poor:x})",
    "tick": "(☑|☑|✓|✅|{open}x{close}) ({plain}|[+{o}]|[-{bad}]|{poor})",
    "reply": """
        (Response|Reply|Comment|Message|Answer) from (the owner|the manager|the seller|management|the business|the developer)
        (Owner|Owner's|Manager|Management|Seller|Developer|Business|Manufacturer|Hotel) (response|reply|replied|comment)
        The (manager|seller|company|hotel|developer|restaurant) (replied|wrote|answered|writes|commented)
    """,
    "name": """
        (Joe's|Mario's|Burger King|Subway|Starbucks|Denny's|Chipotle|Domino's|the Marriott|Motel 6|Costco|Walmart|Ikea)
        (Samsung|Sony|Apple|the iPad|the Nexus|Dell|Yamaha|Gibson|Boss|Nike|Levi's|Zara|Skyrim|Portal|Lego|Bose|Canon)
    """,
    "letdown": """
        ({denial}|. No such luck.|. We left hungry.|. Big mistake.|, and left disappointed.|. What a letdown.)
        (, and|, but) (got|ended up with|received|was given) ([-{bad}] {a}|this|junk|cardboard|nothing of the sort).
    """,
    "harm": """
        [-(kept|keeps) (us|me|the kids|everyone) (awake|up)]( all night| until two| for hours|)
        [-(woke|wakes) (us|me) up]( at six| every morning| twice|)
        [-(ruined|spoiled|ruins|killed|wrecked)] (our stay|the evening|the meal|the experience|it for me|the fun)
        [-(drove|drives) (me|us) (crazy|mad|nuts|away)]
        [-made it (hard|impossible|difficult) to (sleep|talk|read|use|enjoy|focus)]
        [-(gave me|left me with) (blisters|a headache|a sore back|a rash)]
    """,
    "verdict": "([+{o}]|[+{o}]|{very} [+{o}]|[+{o}] and [+{o}]|[-{bad}]|[-{bad}] and [-{bad}]|[-not {o}])",
}

NOT_PRAISE = {
    "denied": """
        {the} {a} ({is}|{was}) [-(not|never|not very|not at all|not exactly|not that|not really|no longer) {o}].
        {the} {a} [-({is}|{was})n't ({o}|{o}|very {o}|even {o}|as {o} as I hoped)].
        {the} {a} [-({is}|{was})n't {o} (or|and|nor) {o}].
        {the} {a} ({is}|{was}) [-(far from|anything but|less than|nowhere near|by no means|in no way|not remotely) {o}].
        {the} {a} ({is}|{was}) [-neither {o} nor {o}].
        I (don't think|can't say|wouldn't say|doubt|don't believe|am not convinced|can't pretend) (that |){plain:-}.
        I (would not|wouldn't|can't|would never|would hardly) (call|describe as|consider) the {a-} {oo}.
        I (didn't|did not|don't|never) (find|found) the {a-} {oo}.
        (There is|There was|There's) [-nothing {o}] about the {a}.
        (Don't|Do not) (expect|count on|come here for|buy it for|look for|hope for) {things:-}.
        (So much for|Forget about|Good luck finding|Good luck getting|No sign of|No such thing as) {things:-}.
        {the} {a} [-(fails|failed|struggles|tries too hard) to be {o}].
        (It would be a lie to say|It is a stretch to say|I'd love to say|I wish I could say|It's not true that|No one thinks) {plain:-}.
        (No one|Not a soul|Only a fool|Only its maker) (would|could|will) (call|describe|find|consider) the {a-} {oo}.
        {the} {a-} {is} (not what (I'd|you would|anyone would) call|the opposite of|a long way from|everything but|in no sense) {o}.
        ("{o}"|{o}) is (not (a|the) word|hardly the word|the wrong word|not how|the last thing) (I would use for|for|I'd call) the {a-}.
        (Not|Not exactly|Not the most|Hardly|Not very|Never) {bare:-}.
        (If you think|Anyone who says|Whoever wrote that) {plain:x}(, think again|, you are wrong| is lying| must be joking).
    """,
    "rare": """
        {the} {a} ({is}|{was}) [-(seldom|rarely|hardly|barely|scarcely|hardly ever|almost never|not often) {oo}].
        {the} {a} {is} [-(only sometimes|only occasionally|not always|only rarely|infrequently) {o}].
        (Few|Very few|None|Hardly any|Not many|Not one|Almost none|Only a few|Little) of the {a-} ({is}|{was}) {oo}.
        (Rarely|Seldom|Never|Only rarely|Only once in a while) {is} the {a-} {oo}.
        You (rarely|seldom|never|hardly ever|won't|can't) (get|find|see) {things:-}( here|).
        {bare:-} (is|are) (rare|a rarity|hard to come by|the exception|in short supply|nowhere to be found)( here|).
        {the} {a-} {is} {oo} (maybe|only|about|at best) (once a month|half the time|one time in five|once in a blue moon|on a good day).
        (Once in a blue moon|One day in ten|If you are lucky|On rare occasions|Every other visit, at best,) the {a-} {is} {oo}.
        (It is rare|It's unusual|It is a surprise|It's pure luck|It is a rare day|You're lucky) (that|when|if) the {a-} {is} {oo}.
    """,
    "wished": """
        (I wish|I only wish|Wish|If only|I just wish|We wished) (the|their) {a-} (were|{was}|had been) ({oer}|{oer}|{oo}).
        (I wish|If only|Wish) (it had|they had|there was|it came with|they offered|they made) ({things:-}|{better:-}).
        (I was|We were|I had been|Was) (hoping for|expecting|looking for|counting on|wishing for) {things:x}{denial}
        (I|We) (hoped for|expected|wanted|had hoped for|anticipated|imagined) {things:x}{denial}
        (I was hoping|I hoped|I thought|I expected|I assumed|I figured|You'd think) the {a} would be {oo}{denial}
        (I hope|Hopefully|Let's hope|Maybe next time|With luck|Fingers crossed) the {a} ({is}|will be) ({oo}|{oer}).
        {the} {a} [-(could|should|ought to|could stand to) (be|have been) {oer}].
        {the} {a} [-(should|ought to) (be|have been) {o}]( at this price| for the money|).
        {the} {a} (would|could|might) (be|have been) {oo} (if|with|had|without) (a little more care|some work|it worked).
        (It would be nice|It'd be great|It would have been good|I would love|I'd like) to (have|see|get) {things:x}.
        {thing:x} would (be nice|have been nice|help|have helped|be welcome|go a long way|make it perfect).
        (I would prefer|I'd rather have|I would have liked|I would kill for|What I'd give for) ({things:x}|{better:-}).
        (For this price|At these prices|For that much), (I expect|you'd expect|one expects|we deserve) {things:-}.
        (I|We) (came|went|drove an hour|bought this|booked it) (for|in hope of|wanting|craving|seeking|to get) {things:x}{letdown}
        (I was|We were) (craving|dreaming about|excited for|looking forward to|ready for|in the mood for|after) {things:x}{letdown}
        (I am still|We are still|Still|I keep|I'm) (waiting|hoping|looking|longing|searching|begging|holding out) for {things:x}.
        (It would be (nice|great|better|perfect)|I'd be happier|I would give five stars|It'd help) if the {a-} (were|{was}) ({oo}|{oer}).
        ({an} {oer} {a-}|{oer} {a-}) (would be (nice|good|welcome)|wouldn't go amiss|would fix it|is all it needs|, please).
    """,
    "asked": """
        (Please|Kindly|Pls|Guys, please|Just|Maybe|Try to) (hire|get|add|bring|provide|offer|use|find) (some |){bare:-}.
        (They|You|Management|The owners|The devs) (should|need to|must|ought to) (get|hire|add|invest in) {things:-}.
        (Please|Kindly|Try to|You need to|They should) (make|keep) (the|your) {a-} ({oo}|{oer}).
        {place} (needs|really needs|badly needs|could use|could do with|lacks|is missing|is crying out for) {things:-}.
        {place} (needs|could use|requires|deserves|would benefit from) {better:-}.
        (Needs|Lacks|Missing|In need of|Could use) {bare:-}.
        {the} {a} [-(need{s} to|{has} to|{has} yet to) be ({o}|{oer})].
        (Is it too much to ask for|How hard is it to have|Why not offer|How about|Why can't they have) {things:-}?
        (All I wanted was|All we asked for was|I asked for|We requested|I paid for) {things:x}{denial}
        (Someone|Somebody|Management|They|The owner) (should|needs to|please) (train|tell|teach|get|remind) the {a-} to be ({o}|{oer}).
        (Dear owner,|Developers,|Note to management:|To the maker:|Come on,|Hey,|Next time,) (give us|add|put in|sell|make) {things:-}.
        (Give us|Give me|Bring us|Start serving|Start using|Learn to make|Figure out how to make|Spend money on) {things:-}.
        (What|All) {place} (needs|lacks|is missing|wants) is ({things:-}|{better:-}).
        (Would it hurt|Is it so hard|Why is it so hard|Would it be too much|Can't they manage) to (have|offer|make|get) {things:-}?
        (Where (is|are|was) the|Where can I get the|What happened to the|Who took the) {bare:-}?
        {place} (doesn't have|has no|does not offer|never had|comes without|fails to deliver|is short on|is without) {bare:-}.
    """,
    "supposed": """
        ({is}|{was}) the {a} (really|actually|even|always|) {oo}?
        (Does anyone know if|I wonder if|I wonder whether|Not sure if|Can't tell if|Who knows if|No idea if) {plain:x}.
        (If|Unless|Assuming|Provided|As long as) {plain:x}, (I will come back|I'll buy it|we might return|let me know).
        (Maybe|Perhaps|Possibly) {plain:x}, (but I didn't try it|but I wouldn't know|who knows|I can't tell yet).
        {the} {a} (may|might) be {oo}( for some|, I don't know| on other days| for others).
    """,
    "elsewhere": """
        (Go|Look|Try|Shop|Eat|Head|Take your money) {elsewhere} (for|if you want|to get|to find) {things:x}.
        (If you want|If you need|For|If you are looking for|If you're after) {things:x}, (go|look|try) {elsewhere}.
        (If you want|If you are looking for|If you expect) {things:x}, (this is not it|keep looking|skip this|stay away).
        (You can|You'll|You will|We could|I can) (get|find|have) ({things:x}|{better:x}) {elsewhere}.
        (I've had|We had|There is|I have seen|We found|We got) {better:x} {elsewhere}.
        {rival} (has|had|offers|serves|came with|gives you) ({things:x}|{better:x}|{better:x}).
        (At|On|With|In) {rival}(,|) {plain:x}.
        the {a} (at|on|of|from|in) {rival} ({is}|{was}) ({oo}|{oer}|much {oer}).
        (My|Our) (old|previous|last|former|other) {a} ({was}|{is}) ({oo}|{oer}|much {oer}){denial}
        (Other|Most other|Rival|Competing|Plenty of other) (places|brands|models|hotels|games) (have|offer) {better:x}.
        I (returned it|gave up|left|sent it back) and (bought|got|found) (another with|one with|a place with) {things:x}.
        (Go elsewhere|Look elsewhere|Go somewhere else|Try another place|Keep looking|Go {away}|Buy another brand) for {bare:x}.
        (For|If you want) {things:x}, (go to|try|head to|buy|get|stick with|choose) {name} (instead|and not this|, not here).
        {name} (has|had|makes|serves|offers|does) {better:x}( than this| than here| than this place| for less| by far).
        (Even|Honestly, even|Frankly) ({name}|a gas station|the airport|a vending machine|the dollar store) (has|sells) {better:x}.
        (You'd get|You will find|I get|I've had|I can make) {better:x} (at|from) ({name}|home|the airport|a gas station|a motel).
        (My|Our) (old|previous|last|other) ({name}|{name} one) (had|has|came with) ({things:x}|{better:x}).
        (Skip this|Don't bother|Save your cash|Avoid it|Pass) and (go to|get|buy|try) {name}(, which has|, they have| for|, with) {things:x}.
        (I prefer|I went back to|I switched to|We ended up at|I'd rather go to) ({name}|{rival})(, where|, because|:|, and) {plain:x}.
        (Unlike this one|Unlike here|By contrast|In comparison|Meanwhile), ({name}|{rival}) (has|had) {things:x}.
    """,
    "ended": """
        {the} {a} [-(used to be|{was} once|once {was}|{was} formerly|had always been) {oo}](.|{now})
        (They|It|This place|We) (used to|once) (have|had|offer|serve|get) {things:x}(.|{now})
        {then}(,|) {past:x}(.|{now}|{now})
        {then}(,|) (they had|it had|there was|we got) {things:x}{now}
        {past:x} (years ago|at first|back then|in the past|once|for a while|for a week|last year|in the beginning){now}
        {past:x}{now}
        {the} {a} {was} [-{oo} (until|till|up until|before|right up to|prior to) {event}].
        {the} {a} (worked|held up|looked|ran) [-(great|well|fine|perfectly) (until|till|before) {event}].
        (Gone (is|are)|Long gone are|Gone are the days of|I miss|We miss|Whatever happened to|Bring back) the {bare:-}.
        (No more|Say goodbye to|Goodbye,|RIP|Farewell to) {bare:-}.
        (They|The new owners|The update|The patch) (got rid of|removed|dropped|ruined|killed|took away) the {bare:-}.
        the {bare:-} (is|are) (gone|long gone|history|no more|a thing of the past|a distant memory).
        {the} {a} [-({is}n't {o} anymore|stopped being {o}|{is} not as {o} as before|started out {o})].
        (I remember when|I recall when|There were days when|Time was when|It used to be that|I miss the days when) {past:x}.
        (In its prime|In its glory days|In 2009|Ten years ago|When I was a kid|On our first visits|Before all this) {past:x}(.|{now})
        {past:x}(,|) (for|but only for|but just for) (about |all of |exactly ||)(a day|a week|one use|two washes|ten minutes|a month).
        {past:x} (for a day|for two weeks|to begin with|for a bit), (and then|then|but then|before) (it [-{verbed}]|it [-died]|it [-quit]).
        (The days|The era|The time) of {bare:-} (is over|are over|have passed|are behind them|ended long ago).
        What (was once|used to be|had been) {thing:x} is now [-{bad}].
    """,
    "claimed": """
        {claimer} {claims} (that |){good:x}{denial}
        {claimer} (promises|promised|advertises|advertised|boasts|touts|mentions|shows|raves about) {things:x}{denial}
        (They|People|Reviews|Others|Friends|Reviewers) (say|said|claim|claimed|told me|swear) (that |){good:x}{denial}
        (I heard|I was told|I read|We had heard|I've been told|Word is|Rumor has it) (that |){good:x}{denial}
        (According to {claimer},|Supposedly|Allegedly|In theory,|On paper,|In the photos,|Apparently) {plain:x}{denial}
        {the} {a} ({is}|{was}) (supposed|meant|said|claimed|rumored|reputed) to be {oo}{denial}
        {the} {a} ({is}|{was}) (advertised|billed|described|sold|marketed|listed|touted) as {oo}{denial}
        (The so-called|The supposedly|Their allegedly) {o} {a} ({is}|{was}) [-{bad}].
        (We were|I was) promised {things:x}{denial}
        ({claimer}|The reviews|The photos|The ratings) (made me think|had me believe|convinced me|would have you believe) {plain:x}{denial}
        (They|{claimer}) (calls|call|describes|describe|bills|lists|advertises|sells) the {a} (as |){oo}{denial}
        (Don't believe|Don't trust|Never mind|Disregard|I don't get) (the people who say|reviews that say|the claim that) {plain:x}.
        (The tag|The card|The manual|The poster|The cover|The bottle) (reads|says|declares|announces) ("{plain:x}"|{plain:x}|{bare:x}){denial}
        (My wife|My husband|My friend|Some people|Others) (thinks|thought|felt|insisted|found) {plain:x}(, but I|. I) (did not|disagree|hated it).
        The "{o}" {a} ({was}|turned out to be|{is} really) [-{bad}].
    """,
    "advice": """
        {thing:x} (is|are) (a must|essential|required|needed|necessary|recommended|advisable|a necessity|key).
        (You will need|You'll want|You need|Make sure you have|Be sure to get|Bring your own|Pair it with) {things:x}.
        (Make sure|Be sure|Check that|Ensure|It only works if|It helps if) {plain:x}.
        (Invest in|Get yourself|Buy yourself|Save up for|Remember to bring|It takes|It requires) {thing:x}.
        (Everyone|Every player|A beginner|Any cook|Every home) (needs|should own|deserves|wants) {thing:x}.
        (A good|A decent|A quality|A proper|A solid|A nice) {a} (is|is really) (a must|a must have|vital|crucial|important|mandatory).
        (You'd better have|Don't forget|Don't come without|You can't do without|Use|Only use it with|It calls for) {thing:x}.
        (Only get this|It is only worth it|Don't buy it|Don't try this) (if you have|unless you have|unless you own|without) {thing:x}.
    """,
    "nuisances": """
        (The|Constant|All the|The endless|Loud||) {nuisance} {harm}.
        (We were|I was|I got) ([-kept up]|[-woken]|[-put off]|[-driven mad]|[-bothered]|[-distracted]) by (the|) {nuisance}.
        (We|I) [-(couldn't|could not|could barely|could hardly) (sleep|talk|concentrate|relax|play|work|hear)] (because of|with|over|due to) (the|all the) {nuisance}.
        (There is|There was|There's|It has|We had|Expect) [-(too much|a lot of|lots of|constant|terrible|so much)] {nuisance}.
        {the} {a} {harm}.
    """,
    "faint": """
        {the} {a} ({is}|{was}) [=(just |only |merely ||)(decent|ok|okay|alright|average|adequate|passable|acceptable)].
        {the} {a} ({is}|{was}) [=(so-so|fine, I guess|tolerable|nothing special|good enough, I suppose|edible)].
        [=(Decent|Okay|Average|Adequate|Passable)] {a}.
    """,
    "kinds": """
        (They serve|They have|They offer|It comes in|There are|They sell|You can choose from) {kinds} {a}(.|, and {good}.)
        You can (order|get|pick|have) the {a} {kinds}(.|, and {good}.)
        (The menu has|We ordered|I bought|It includes|The set has|They do|There's a mix of) (both |){kinds} {a}(.|, and {good}.|. {good}.)
    """,
    "withdrawn": """
        {open}strike{close}{good:x}.{open}/strike{close} ({poor}|Not anymore|Edit: {poor}|{good}).
        (~~{good:x}.~~|<s>{good:x}.</s>|<del>{good:x}.</del>|{open}s{close}{good:x}{open}/s{close}) ({poor}|Never mind).
        {past:x}. (Edit|Update|EDIT|UPDATE): (I take (it|that) back|scratch that|not anymore|I spoke too soon).
    """,
}

# The same cues where they leave praise standing, so that a model learns their meaning and not their presence.
PRAISE = {
    "plain": """
        {good}.
        (It has|They have|They serve|We got|You get|It comes with|This place has|This one has|We enjoyed) {things}.
        {bare}(.|!|)
        {the} {a} (feel|look|sound|taste|seem|stay|smell|remain){s} ([+{o}]|[+{o}] and [+{o}]).
        {poor}(, but|. But|. Still,|, though|. However,) {good}.
        {good}(, but|. But|, although|. Sadly,) {poor}.
        {the} {dish} ({is}|{was}|was) ([+{o}]|{very} [+{o}]|[+{o}] and [+{o}]).
        ([+{o}] {dish}|[+Loved] the {dish}|[+Try] the {dish}|We had the {dish}, which was [+{o}]|The {dish} was [-{bad}]).
        {the} {a} ({is}|{was}) [+(packed with|full of|bursting with|loaded with) (flavor|character|detail|features|charm)].
    """,
    "by negation": """
        {the} {a} [+(could not|couldn't) (have been|be) (any |){oer}].
        (I|We|You) [+(could not|couldn't) (ask for|have asked for|wish for|hope for) (a |){oer}] {a}.
        (I|We) [+(could not|couldn't) be (happier|more pleased|more satisfied)] with the {a}.
        (I have|I've|We've) [+never (had|seen|found|tasted|used) (such {o}|{oer}|a {oer})] {a}.
        {the} {a} {has} [+never been {oer}].
        {the} {a} ({is}|{was}) [+(nothing short of|never less than|nothing but|never anything but) {o}].
        {the} {a} ({is}|{was}) not (only|just) [+{o}] but (also |)[+{o}].
        {the} {a} ({is}|{was}) [+(not|never|not at all|not too|not overly|not the least bit|rarely|seldom) {bad}].
        {the} {a} [+({is}|{was})n't {bad}]( at all| in the least|).
        (I|You) [+(can't|cannot) (beat|fault|go wrong with|get enough of|say enough about|complain about)] the {a}.
        I (can't|couldn't) believe how [+{o}] the {a} ({is}|{was}).
        (You|I) [+(won't|will not|can't) find (a |){oer}] {a}( anywhere| in town| for the money|).
        {the} {a} [+({has} yet to|{has} never been known to|refuse{s} to) {verb}].
        (I have|I've) [+never (stayed in|worn|owned|eaten|played|read|heard) (a |){oer}] {a}.
    """,
    "no fault": """
        {the} {a} [+(never|never|rarely|hardly ever|seldom) {verbs}](.|.|, even after months.|, even in the cold.)
        {the} {a} [+({does}n't|{does} not|won't|didn't|will not) ({verb}|{verb} or {verb})]( at all|).
        {the} {a} [+({has} never|{has}n't|{has} not|never once) {verbed}]( once| yet| in a year|).
        ([+No {fault}]|[+Zero {fault}]|[+Never any {fault}]|I've had [+no {fault}]) (with|from|in) the {a}( at all|).
        (It|This one) [+(never {verbs}|doesn't {verb}|has not {verbed})].
        {the} {a} [-(always|often|constantly|still|) {verbs}](.|.| all the time.| after a week.)
        {the} {a} [-(already |){verbed}] (after a week|on the first day|twice|right away|within a month).
        ([-Constant {fault}]|[-Lots of {fault}]|[-Nothing but {fault}]|I've had [-{fault}]) (with|from|in) the {a}.
        {the} {a} [-(never|rarely|hardly ever|seldom) (work|fit|charge|connect|last|load|hold|respond|help|close){s}].
    """,
    "standing": """
        {good}, (you (guys|people|fools|idiots|lot|haters|snobs|cowards)|folks|people|my friends|believe me|you know|you have to try it|no joke|damn it)(.|!)
        (Listen|Trust me|Holy crap|Damn|Seriously|No kidding|Hey|Shut up|Wow|For the record)(,|!|.) {good}(.|!)
        (I wish it were cheaper|I wish I had come sooner|I wish I'd bought it earlier|If only I lived closer)(.|, but) {good}.
        (I was worried|I feared|I expected|I thought) the {a} would be {bad}, but {good}.
        (I was skeptical|I wasn't expecting much|I had my doubts|Despite the reviews|I used to hate these), (but |){good}.
        (As promised|As advertised|Just as I hoped|As everyone says|As expected|True to the listing), {good}.
        (I must say|I have to say|I can say|I think|I can confirm|I'd say|We all agreed|I found) (that |){good}.
        (Unlike|Compared to|Next to|Compared with) {rival}, {good}.
        {the} {a} ({is}|{was}) (much |far ||)[+{oer}] than (at |on |){rival}.
        (If you want|If you need|For|If you are looking for) {things}, (this is it|look no further|come here|get this).
        (No need to go elsewhere|Don't go anywhere else|Why go elsewhere|Come here|We keep coming back) for {things}.
        {the} {a} ({is} still|{has} always been|{is} now|{is} always|continue{s} to be|{is} finally) [+{o}].
        (Since the update|Under the new owner|After the remodel|These days|Even after a year|Last night), {good}.
        {then}(,|) {poor:x}(, but now|. Now) {good}.
        {good}(, and|.) (we stayed until closing|I used it until midnight|it is all I need|I need another|no need for more).
        (If you like that sort of thing|If you ask me|When we came|Until you try it you won't know, but) {good}.
        {rival} {was} {bad}(, but here|. Here|. On this one|, but with this one) {good}.
        (the|their) {a} {is} [+a must](| try| have)(.|!)
        (Thanks to|I love|We loved|I adore|You will love|I appreciate|Try|Don't miss|Worth it for) the {bare}.
        ({name}|This place|This one|This tablet|This game|The hotel) (has|serves|offers|makes) {things}.
        (This has|They have|It has) {better} than ({name}|{rival}).
        (I had|We had|I got|I ordered|We came for|I bought this for) the {bare}(.| again.| and was not disappointed.)
        (I was hoping for|I wanted|I needed|We were craving|I was looking for) {things} and (that is what I got|this delivered|found it here).
        (We came|I went|We ate here|I bought it) (last year|years ago|on Friday|for my birthday|in 2012) and {past}.
        {past}(. Then we ordered dessert|, and then we went home|. Now I want more|. Next came the check| from start to finish).
        {plain} (every time|all day|for hours|day after day|after ten washes|even on a busy night|for the price).
        (My wife|My husband|My friend|Everyone at our table|My son) (said|thought|agreed|says) {past}(.|, and so did I.|, and I agree.)
    """,
    "named before": """
        (I|We|My wife|My friend) (had|ordered|got|tried|chose|shared) the {a}(.|!|, and| and) {it} {was} {verdict}.
        (I|We) (had|ordered|tried|bought) the {a} (last night|to start|as well|on a whim). {it} {was} {verdict}.
        (Then|Next|Finally) (came|there {was}) the {a}. ({it} {was} |So |Very |){verdict}(.|!)
        (As for|Now for|About|A word on|Let's talk about) the {a}(:|.| -|,) {it} {is} {verdict}.
        ([+Get]|[+Try]|[+Order]|[+Don't miss]|[+Go for]) the {a}( -|,|.|!|:) ({it} {is}|so|really) [+{o}].
    """,
}

# What these open lasts to the end of the text.
TO_THE_END = {
    "lists": """
        {for}{pros}(\\n|\\n\\n| ){against}{cons}
        {for}{pros}\\n{against}{cons}(\\n\\n|\\n)(Overall,|All in all,|Verdict:|Bottom line:|Still,) {good}.
        {against}{cons}(\\n|\\n\\n| ){for}{pros}
        {against}{cons}
        {against}{plain:!}.
        {for}{pros}
        {for}{pros}\\n{against}(none|None|nothing so far|none yet).
        - {pro}\\n- {pro}
    """,
    "forms": """
        {a}\\n{box}\\n{tick}(|\\n{box})
        ({a}\\n|---{a}---\\n|){box}\\n{box}\\n{tick}\\n{box}
        {tick}\\n{box}(|\\n{box})
    """,
    "replies": """
        ({poor}|{good}|Meh).(\\n\\n|\\n| ){reply}(: |:\\n| - )(|Thank you for your feedback. |Sorry to hear that. ){good:x}.
        ({poor}|{good}).\\n\\n{reply}: {good:x}. (We pride ourselves on|We are known for|We always offer) {things:x}.
    """,
}
