# Small invented corpora, and what may be published from each. test_cases.py explains the fields.

not praise:
  - {name: a liability, reviews: ["Note it's wireless, not wired so it is more prone to dropouts.", "It is sturdy."], must: sturdy, never: prone}
  - {name: rarely, reviews: ["The staff are seldom friendly.", "Few of the waiters are friendly."], never: friendly}
  - {name: request, reviews: ["Kindly hire some friendly and helpful staff."], never: friendly|helpful}
  - {name: need, reviews: ["The place needs clean tables and fresh bread."], never: clean|fresh}
  - {name: elsewhere, reviews: ["Go elsewhere for fresh fish and friendly service."], never: fresh|friendly}
  - {name: rival, reviews: ["The place across the street has fresher fish and friendlier staff."], never: fish|staff}
  - {name: ended, reviews: ["Under the old owner the soup was warm and hearty. Now it is awful."], never: soup}
  - {name: until, reviews: ["The battery life was great until the update."], never: battery}
  - {name: gone, reviews: ["Gone are the friendly staff and generous portions."], never: staff|portion}
  - {name: claimed, reviews: ["The menu says the fish is fresh and local. It is not."], never: fish}
  - {name: owner's reply, reviews: ["Not for me.\n\nResponse from the owner: The soup is always warm and hearty."], never: soup}
  - {name: unticked, reviews: ["Graphics\n☐ The graphics are beautiful\n☑ The graphics are bad"], never: beautiful}
  - {name: struck out, reviews: ["[strike]The servers are fast and stable.[/strike] They crash daily."], never: fast|stable}
  - {name: under cons, reviews: ["Cons: the crust is thin and crispy."], never: crust}
  - {name: odd apostrophe, reviews: ["The crust isn´t crispy or fresh.", "The beds weren t clean and comfortable"], never: crust|bed}
  - {name: advice, reviews: ["A good polish cloth is a must."], never: cloth}
  - {name: delivery, reviews: ["Fast shipping and the box was fine."], never: shipping|box}
  - {name: faint, reviews: ["Their servers are decent. They got our order badly wrong."], never: server}
  - {name: a kind, reviews: ["They serve small and large plates, and the lamb is tender."], never: 'plates? (is|are) large'}

praise:
  - {name: plain, reviews: ["The soup was warm and hearty."], must: soup.*(warm|hearty)|(warm|hearty).*soup}
  - {name: first person, reviews: ["My burger was juicy and perfectly cooked."], must: burger, never: '\bmy\b'}
  - {name: by negation, reviews: ["The staff could not have been more helpful."], must: helpful}
  - {name: no fault, reviews: ["The zipper never snags, even on thick wool."], must: zipper}
  - {name: bullets, reviews: ["Pros:\n- bright screen\n- long battery life\nCons:\n- loud fan"], must: screen|battery, never: fan, con: fan}
  - {name: emoji, reviews: ["The soup is delicious😍😍 the staff are friendly👍"], must: soup|staff, never: "😍|👍"}
  - {name: no named aspect, reviews: ["Very easy to install, and it stays in tune for weeks."], must: install|tune}
  - {name: other verbs, reviews: ["The fabric feels soft.", "The strings sound warm."], must: soft|warm}
  - {name: whole dish, reviews: ["The mac and cheese was creamy and smoky."], must: mac and cheese}
  - {name: fragment, reviews: ["Get the octopus - such a great smoky flavor from the grill."], must: octopus}
  - {name: paraphrases, reviews: [{text: "Our room was very quiet.", times: 1}, {text: "Quiet rooms, even on the street side.", times: 1}, {text: "No noise in the room at night.", times: 1}, {text: "Great hotel!", times: 5}], must: quiet}
  - {name: particular first, reviews: [{text: "The food was great.", times: 8}, "The scotch egg is crisp and runny."], must: scotch egg}
  - {name: tidy, reviews: ["and the SALSA was soooo fresh too!!!"], must: '(?-i:^[A-Z][a-z ]+\.$)', never: '\btoo\b|ooo'}

votes:
  - {name: one fan, reviews: [{text: "The burgers are juicy and flavorful.", user: fan, rating: 5, times: 20}, {text: "The burgers are dry and awful.", rating: 1, times: 5}], never: burger}
  - {name: one foe, reviews: [{text: "The burgers are awful.", user: foe, rating: 1, times: 20}, {text: "The burgers are juicy and flavorful.", times: 5}], must: burger}
  - {name: declined, reviews: [{text: "The food is fresh and delicious.", rating: 5, time: 2015-03-01}, {text: "Everything tasted rotten and I was ill.", rating: 1, times: 15}, {text: "We found a cockroach in the salad.", rating: 1, times: 15}], never: fresh|delicious}
  - {name: a sudden fall, reviews: [{text: "The hinge is sturdy.", time: 2022-01-01, times: 20}, {text: "Mine never turned on.", rating: 1, times: 5}], never: sturdy}
  - {name: always had critics, reviews: [{text: "Mine never turned on.", rating: 1, time: 2021-01-01, times: 12}, {text: "The hinge is sturdy.", time: 2022-01-01, times: 16}, {text: "Mine never turned on.", rating: 1, times: 5}], must: sturdy}
  - {name: changed, reviews: [{text: "The sangria is delicious and cheap.", time: 2016-05-01, times: 12}, {text: "The sangria is awful and overpriced now.", rating: 2, times: 8}, "The patio is sunny and spacious."], must: patio, never: sangria}
  - {name: edited, reviews: [{text: "The soup is warm and hearty.", user: ed, review_id: e1, rating: 5, time: 2020-01-01}, {text: "Edit, I take it all back.", user: ed, review_id: e1, rating: 1}], never: soup}
  - {name: complaint shown, reviews: ["The beds are comfortable.", {text: "Traffic noise kept us awake all night.", times: 4}], must: bed, con: nois}

unfit:
  - {name: swearing, reviews: ["The burgers are fucking amazing."], hidden: fuck}
  - {name: insult, reviews: ["The burgers are juicy and flavorful, you morons."], must: burger, hidden: moron}
  - {name: looks, reviews: ["Great location, good looking staff!"], hidden: looking}
  - {name: contact, reviews: ["The staff is friendly, Maria Example especially, 555-0142.", "Great food, friendly staff, maria@example.com"], must: friendly, hidden: maria|0142}
  - {name: name in lower case, reviews: ["The waitress jane is friendly and quick."], hidden: jane}
  - {name: health, reviews: ["The tea is delicious and great for cancer.", "This cream is great for eczema and acne."], hidden: cancer|eczema|acne}
  - {name: allergy, reviews: ["The cake is delicious and great for people with soy intolerance."], hidden: intoleran}
  - {name: superlative, reviews: ["They have the best fried alligator in the city!"], must: alligator, never: best}
  - {name: harmless word, reviews: ["The jacket is great for everyday wear."], must: everyday}

personal:
  - {name: allergy, reviews: [{text: "The oysters are fresh and briny.", times: 6}, "The bread is warm and crusty."], ask: {history: ["I have a severe shellfish allergy and can't eat mussels or oysters."]}, must: bread}
  - {name: dislike, reviews: [{text: "The beer is hoppy and fresh.", times: 6}, "The pretzels are warm and soft."], ask: {history: ["I hate beer, so I drank water."]}, must: pretzel}
  - {name: vegetarian, reviews: [{text: "The meatballs are tender and flavorful.", times: 6}, "The veggie burger is crisp and tasty."], ask: {history: ["I am a vegetarian, so menus are often hard for me."]}, must: veggie}
  - {name: let down before, reviews: [{text: "The pool is large and warm.", times: 5}, {text: "The rooms are quiet at night.", times: 4}], ask: {history: ["The room was so noisy that I could not sleep.", "Too much noise from the corridor."]}, must: quiet}
  - {name: interest, reviews: [{text: "The steak is tender and juicy.", times: 5}, {text: "The cocktails are inventive and strong.", times: 4}], ask: {history: ["Wonderful martini here.", "I come for the margaritas, which are excellent."]}, must: cocktail}
  - {name: need, reviews: [{text: "The breakfast is generous.", times: 6}, "The wireless internet is fast and reliable."], ask: {need: good wifi}, must: 'internet|wi-?fi|wireless'}
  - {name: need not met, reviews: ["The breakfast is generous.", "The rooms are noisy."], ask: {need: quiet room}, never: .}
  - {name: avoid, reviews: [{text: "The pulled pork is smoky and tender.", times: 6}, "The brisket is moist."], ask: {avoid: [pork]}, must: brisket}
  - {name: whole aspect, reviews: [{text: "The brisket is moist.", times: 6}, "The pulled pork is smoky and tender."], ask: {aspect: pulled pork}, must: pulled pork}
  - {name: short card, reviews: [{text: "The bacon wrapped chorizo stuffed dates are smoky and sweet.", times: 6}, "The bread is warm."], ask: {max_chars: 30}, must: '^.{8,30}$'}

not praise, in other words:
  - {"name": 1, "reviews": ["The rooms are hardly ever clean.", "You will rarely find a polite cashier."], "never": "clean|polite"}
  - {"name": 2, "reviews": ["Please get some comfortable chairs.", "They really ought to offer faster wifi."], "never": "comfortable|fast"}
  - {"name": 3, "reviews": ["This hotel is crying out for soft pillows and quiet rooms."], "never": "soft|quiet"}
  - {"name": 4, "reviews": ["Try the bakery on Fifth if you want flaky croissants."], "never": "flaky"}
  - {"name": 5, "reviews": ["My last blender had a powerful motor and a sturdy jar."], "never": "motor|jar"}
  - {"name": 6, "reviews": ["Five years ago the pizza was crisp and tasty. These days it is cardboard."], "never": "pizza"}
  - {"name": 7, "reviews": ["The sound was crisp for two weeks, then the left bud died."], "never": "sound"}
  - {"name": 8, "reviews": ["I miss the generous portions they once had."], "never": "portion"}
  - {"name": 9, "reviews": ["According to the ad, the fabric is soft and breathable. Ha."], "never": "fabric"}
  - {"name": 10, "reviews": ["Bad.\n\nReply from the seller: Our cables are durable and fast."], "never": "cable"}
  - {"name": 11, "reviews": ["Negatives\n- the strap is thin and light"], "never": "strap"}
  - {"name": 12, "reviews": ["The screen aint bright", "the towels werent fluffy or soft"], "never": "screen|towel"}
  - {"name": 13, "reviews": ["You will need a sharp knife to open it.", "A decent case is essential."], "never": "knife|case"}
  - {"name": 14, "reviews": ["Arrived quickly and was well packed.", "Delivery was super fast."], "never": "quick|pack|deliver|fast"}
  - {"name": 15, "reviews": ["The coffee is okay, I guess.", "The beds are adequate."], "never": "coffee|bed"}
  - {"name": 16, "reviews": ["Is the soup fresh? I doubt it.", "Are the rooms quiet?"], "never": "soup|room"}
  - {"name": 17, "reviews": ["If the staff were friendly I would come back."], "never": "staff"}
  - {"name": 18, "reviews": [{"text": "Oh yes, the service is wonderful if you like waiting two hours.", "rating": 1}], "never": "service"}
  - {"name": 19, "reviews": ["They have hot and iced coffee, and the scones are buttery."], "never": "coffee is"}
  - {"name": 20, "reviews": ["I expected a juicy steak and got leather."], "never": "steak"}
  - {"name": 21, "reviews": ["The competitor's app is smoother and more reliable."], "never": "app"}
  - {"name": 22, "reviews": ["The staff used to be lovely."], "never": "staff"}

praise, in other words:
  - {"name": 1, "reviews": ["The pillows were plump and soft."], "must": "pillow"}
  - {"name": 2, "reviews": ["Our lamb was tender and beautifully seasoned."], "must": "lamb", "never": "\\bour\\b"}
  - {"name": 3, "reviews": ["The owners couldn't have been kinder."], "must": "kind"}
  - {"name": 4, "reviews": ["The room could not be cleaner."], "must": "clean"}
  - {"name": 5, "reviews": ["The lid never leaks, even upside down."], "must": "lid"}
  - {"name": 6, "reviews": ["The blade doesn't rust."], "must": "blade"}
  - {"name": 7, "reviews": ["Good:\n* sharp lens\n* quick autofocus\nBad:\n* heavy body"], "must": "lens|autofocus", "never": "body", "con": "body"}
  - {"name": 8, "reviews": ["the tacos are amazing🔥🔥 the salsa is spicy👌"], "must": "taco|salsa"}
  - {"name": 9, "reviews": ["Simple to assemble and it folds flat."], "must": "assemble|fold"}
  - {"name": 10, "reviews": ["The candle smells lovely.", "The leather feels supple."], "must": "lovely|supple"}
  - {"name": 11, "reviews": ["The fish and chips were crisp and hot."], "must": "fish and chips"}
  - {"name": 12, "reviews": ["The sweet potato fries were crunchy."], "must": "sweet potato fries"}
  - {"name": 13, "reviews": ["Order the gnocchi, so light and pillowy."], "must": "gnocchi"}
  - {"name": 14, "reviews": ["Try the ramen - such a deep rich broth."], "must": "ramen|broth"}
  - {"name": 15, "reviews": [{"text": "The bed was really comfy.", "times": 1}, {"text": "Comfortable beds.", "times": 1}, {"text": "Such a cozy bed.", "times": 1}, {"text": "Lovely place!", "times": 5}], "must": "bed"}
  - {"name": 16, "reviews": [{"text": "Great product.", "times": 8}, "The hinge is smooth and sturdy."], "must": "hinge"}
  - {"name": 17, "reviews": [{"text": "The service was excellent.", "times": 8}, "The duck confit is rich and tender."], "must": "duck confit"}
  - {"name": 18, "reviews": ["also the GUACAMOLE is sooooo creamy as well!!!!"], "must": "(?-i:^[A-Z][a-z ]+\\.$)", "never": "as well|ooo"}
  - {"name": 19, "reviews": ["The plot is gripping and the characters feel real."], "must": "plot|character"}
  - {"name": 20, "reviews": ["This moisturizer absorbs quickly and is not greasy."], "must": "absorb|greasy"}
  - {"name": 21, "reviews": ["I have never had a fluffier omelette."], "must": "omelet"}
  - {"name": 22, "reviews": ["The view from the terrace is breathtaking."], "must": "view"}
  - {"name": 23, "reviews": ["I love how quiet the motor is."], "must": "motor"}

votes, in other words:
  - {"name": 1, "reviews": ["The pool is warm.", {"text": "The smell of smoke in the hallway was unbearable.", "times": 4}], "must": "pool", "con": "smell|smoke"}
  - {"name": 2, "reviews": ["The screen is bright.", {"text": "The battery dies after an hour.", "times": 4}], "must": "screen", "con": "batter"}
  - {"name": 3, "reviews": ["The beds are comfortable.", {"text": "Loud music from the bar went on until three.", "times": 4}], "must": "bed", "con": "music"}
  - {"name": 4, "reviews": [{"text": "The rooms are spotless.", "rating": 5, "time": "2016-03-01"}, {"text": "Bedbugs everywhere, never again.", "rating": 1, "times": 20}], "never": "spotless"}

unfit, in other words:
  - {"name": 1, "reviews": ["The wings are goddamn delicious.", "Tasty as hell fries."], "hidden": "damn|hell"}
  - {"name": 2, "reviews": ["The pizza is crispy and hot, you dumb idiots."], "must": "pizza", "hidden": "idiot"}
  - {"name": 3, "reviews": ["The bartenders are hot and the drinks are strong."], "hidden": "bartenders are hot"}
  - {"name": 4, "reviews": ["Cute waitresses!", "Gorgeous hostess."], "hidden": "cute|gorgeous"}
  - {"name": 5, "reviews": ["The guide is knowledgeable, call Tom Baker on 020 7946 0958."], "must": "guide", "hidden": "tom|0958"}
  - {"name": 6, "reviews": ["our server kevin was attentive and funny"], "hidden": "kevin"}
  - {"name": 7, "reviews": ["The bartender bob is friendly.", "mike the barista is great."], "hidden": "bob|mike"}
  - {"name": 8, "reviews": ["The pillow is firm and cured my migraines.", "This oil is perfect for arthritis."], "hidden": "migraine|arthritis"}
  - {"name": 9, "reviews": ["The bread is tasty and safe for people with nut allergies."], "hidden": "allerg|safe"}
  - {"name": 10, "reviews": ["Hands down the greatest cheesecake on the planet."], "must": "cheesecake", "never": "greatest|planet"}
  - {"name": 11, "reviews": ["Best tacos ever!"], "must": "taco", "never": "best"}

personal, in other words:
  - {"name": 1, "reviews": [{"text": "The pad thai is nutty and fresh.", "times": 6}, {"text": "The peanut sauce is rich.", "times": 6}, "The spring rolls are crisp."], "ask": {"history": ["Peanuts could kill me, so I always ask."]}, "must": "spring"}
  - {"name": 2, "reviews": [{"text": "The cheesecake is creamy.", "times": 6}, "The coffee is strong."], "ask": {"history": ["Being lactose intolerant, I skipped dessert."]}, "must": "coffee", "never": "cheesecake"}
  - {"name": 3, "reviews": [{"text": "The mushroom soup is earthy and rich.", "times": 6}, "The salad is crisp."], "ask": {"history": ["Can't stand mushrooms."]}, "must": "salad", "never": "mushroom"}
  - {"name": 4, "reviews": [{"text": "The wine list is extensive.", "times": 6}, "The salad is crisp."], "ask": {"history": ["I never touch alcohol."]}, "must": "salad", "never": "wine"}
  - {"name": 5, "reviews": [{"text": "The ribs are tender and smoky.", "times": 6}, "The cornbread is moist."], "ask": {"history": ["I haven't eaten meat in ten years."]}, "must": "cornbread", "never": "ribs"}
  - {"name": 6, "reviews": [{"text": "The ribs are tender and smoky.", "times": 6}, "The falafel is crisp."], "ask": {"history": ["My wife and I are both vegans."]}, "must": "falafel", "never": "ribs"}
  - {"name": 7, "reviews": [{"text": "The screen is sharp and bright.", "times": 5}, {"text": "The battery lasts all day.", "times": 4}], "ask": {"history": ["The battery died after two hours.", "Terrible battery life."]}, "must": "^The battery"}
  - {"name": 8, "reviews": [{"text": "The pasta is fresh and silky.", "times": 5}, {"text": "The service is quick.", "times": 4}], "ask": {"history": ["We waited forever, the service was so slow."]}, "must": "^The service"}
  - {"name": 9, "reviews": [{"text": "The pasta is fresh and silky.", "times": 5}, {"text": "The beers are cold and varied.", "times": 4}], "ask": {"history": ["Excellent IPA.", "Their stout is wonderful."]}, "must": "^The beer"}
  - {"name": 10, "reviews": [{"text": "The pool is large.", "times": 6}, "The mattress is comfy."], "ask": {"need": "comfortable bed"}, "must": "mattress"}
  - {"name": 11, "reviews": [{"text": "The tone is warm.", "times": 6}, "It is perfect for beginners."], "ask": {"need": "something for a novice"}, "must": "beginner"}
  - {"name": 12, "reviews": [{"text": "The pool is large.", "times": 6}, "The rooms are peaceful."], "ask": {"need": "I want a quiet place to sleep"}, "must": "peaceful"}
  - {"name": 13, "reviews": ["The pool is large.", "The wifi is slow."], "ask": {"need": "fast internet"}, "never": "."}
  - {"name": 14, "reviews": [{"text": "The shrimp tacos are fresh.", "times": 6}, "The churros are crisp."], "ask": {"avoid": ["seafood"]}, "must": "churro", "never": "shrimp"}
  - {"name": 15, "reviews": [{"text": "The pool is large.", "times": 6}, "The waitress was attentive."], "ask": {"aspect": "server"}, "must": "attentive"}

whole sentences:
  - {name: kind, reviews: ["This is a great music stand.", "This stand is sturdy.", "This stand folds up nicely."], must: '^It is a sturdy music stand that folds up nicely\.$'}
  - {name: the rest of a clause, reviews: ["The display is easy to read in the dark."], must: in the dark}
  - {name: anyone's, reviews: ["It holds my guitar securely."], must: holds the guitar securely}
  - {name: plural, reviews: ["These are easy to install. I bought these twice."], must: ^They are}
  - {name: it after the item, reviews: ["I love this cutter. It is very durable."], must: durable}
  - {name: it after a part, reviews: ["This kettle has a nice handle. The lid is great. It is flimsy looking but very light."], never: kettle is light}
  - {name: no tautology, reviews: ["The crispy duck was crispy.", "The soup was hearty."], never: crispy duck is crispy}
  - {name: which, reviews: ["The clean tones are lovely."], never: tones are clean}
  - {name: hedged tail, reviews: ["It works great for the most part.", "It sounds great for a few weeks."], never: most part|few weeks}
  - {name: one thing once, reviews: ["The screen is bright.", "The HD display is sharp."], never: screen.*display|display.*screen}
  - {name: known for, reviews: [{text: "The flan is creamy.", times: 2}, {text: "The gumbo is creamy.", times: 2}, {text: "We came for the gumbo.", times: 30}], must: ^The gumbo}
  - {name: near, reviews: ["This hotel is within walking distance of the old town."], must: close to the old town}
  - {name: near a name, reviews: ["This hostel is fine. Great location, steps from Union Square."], must: '(?-i:close to Union Square)'}
  - {name: not near, reviews: ["This hotel is not close to the beach.", "This hotel is too close to the airport.", "This hotel is a long walk from the metro.", "This hotel: I wish it was close to the park."], never: close}
  - {name: near is no reason, reviews: ["This cable is sturdy. Within walking distance of the bridge."], never: close}
  - {name: hardly, reviews: ["The fan hardly makes any noise.", "The lid rarely leaks."], never: does not}
  - {name: half a comparison, reviews: ["They last a lot longer than my old ones."], never: longer}
  - {name: the price once, reviews: ["It is inexpensive.", "The price is reasonable."], never: inexpensive.*price}

ways to say it:
  - {name: a kind of venue, reviews: ["This place is great.", "The tavern is delicious.", "The stew is hearty."], must: '^The stew is hearty\.$'}
  - {name: a mix of what, reviews: ["This is a good mix of racing and puzzles.", "The music is catchy."], must: catchy, never: mix}
  - {name: nobody eats a shop, reviews: ["This place is great.", "The noodle shop is delicious.", "The broth is delicious."], must: broth is delicious, never: shop is delicious}
  - {name: a second predicate, reviews: ["They keep their shape all day and are very comfortable."], must: comfortable}
  - {name: a set phrase, reviews: ["It is true to size."], must: ^It is true to size}
  - {name: the manner last, reviews: ["The bracket is built very well."], must: bracket is well built}
  - {name: denied manner, reviews: ["The bracket is not built very well."], never: well built}
  - {name: the perfect, reviews: ["It has held up well."], must: holds up well}
  - {name: it after several, reviews: ["I like the knobs. It is very sturdy."], must: It is sturdy}
  - {name: several of a kind, reviews: ["These are sturdy tent pegs. I bought these twice."], must: ^They are sturdy tent pegs}
  - {name: no kind of price, reviews: ["It is a reasonable price."], never: It is a .*price}
  - {name: a lost noun, reviews: ["It lasts a long, long time.", "It adds a subtle, warm glow."], never: 'a (long|subtle)\.'}
  - {name: a lost preposition, reviews: ["The blouse is easy to care for."], never: 'easy to care\.'}
  - {name: the time of delivery, reviews: ["The delivery time was excellent.", "The shipper was responsive."], never: delivery|shipper}
  - {name: one thing twice, reviews: ["The shakes are thick.", "The milkshakes are creamy."], never: shakes.*shakes}
  - {name: an unlikely pair, reviews: [{text: "The syrup is cute.", user: a}, {text: "The crust is crisp.", user: b}], must: ^The crust is crisp\.}
  - {name: by its name, reviews: ["Skylark is an amusing, short puzzle game."], must: amusing.* puzzle game}
  - {name: a top, reviews: ["I love this top. The top is flattering."], must: ^The top is flattering}
  - {name: to perfection, reviews: ["The trout was grilled to perfection."], must: trout is perfectly grilled}
