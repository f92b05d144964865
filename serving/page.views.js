// From the API's replies to nodes.

const VERDICTS = {
  too_short: "Too short to stand alone",
  too_long: "Too long to stand alone",
  pronoun: "In the reviewer's own person (I, my, she…)",
  not_praise: "Not praise",
  low_score: "Too weak a reason",
};
const TONES = { 1: ["positive", "praise"], "-1": ["negative", "complaint"], 0: ["lead", "neither"] };

export const $ = (selector) => document.querySelector(selector);
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");
const people = (number) => (number === 1 ? "1 person" : `${number.toLocaleString("en")} people`);

// Strings become text nodes, so nothing in a review is ever parsed as markup.
export function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

// Spans count code points, where a string's own indices count UTF-16 units.
function marked(points, start, end, spans) {
  const nodes = [];
  for (const span of spans.filter((one) => one.start >= start && one.end <= end).sort((a, b) => a.start - b.start)) {
    if (span.start < start) continue;
    nodes.push(points.slice(start, span.start).join(""), el("mark", {}, points.slice(span.start, span.end).join("")));
    start = span.end;
  }
  return [...nodes, points.slice(start, end).join("")];
}

export function labelled(text, edus, opinions) {
  const points = Array.from(text), aspects = opinions.map((one) => one.aspect).filter(Boolean);
  const review = el("p", { class: "card review" }), rows = el("tbody", {});
  let done = 0;
  edus.forEach((edu, at) => {
    const kind = edu.dropped ? "dropped" : "kept", number = String(at + 1), score = edu.score.toFixed(2);
    const verdict = edu.dropped ? (VERDICTS[edu.dropped] ?? edu.dropped) : "Justification";
    const attributes = { class: `edu ${kind}`, "data-number": number, title: `${verdict}; score ${score}` };
    review.append(points.slice(done, edu.start).join(""), el("span", attributes, marked(points, edu.start, edu.end, aspects)));
    const said = opinions.filter((one) => (one.opinion ?? one.aspect).start >= edu.start && (one.opinion ?? one.aspect).start < edu.end);
    const cells = [number, said.map(judgement), score, verdict];
    rows.append(el("tr", { class: kind }, cells.map((cell) => el("td", {}, cell))));
    done = edu.end;
  });
  review.append(points.slice(done).join(""));
  const head = el("tr", {}, ["#", "Opinions", "Score", "As a justification"].map((name) => el("th", { scope: "col" }, name)));
  return [review, el("table", {}, el("thead", {}, head), rows)];
}

function judgement({ aspect, opinion, polarity }) {
  const [tone, name] = TONES[polarity];
  return el("div", { class: tone }, `${[aspect?.text, opinion?.text].filter(Boolean).join(": ")} (${name})`);
}

export const nameOf = ({ item_id, title }) => title || item_id;

export function listing(item) {
  const facts = [count(item.reviewers, "reviewer"), ...item.known_for.slice(0, 2)].join(", ");
  return el("button", { type: "button", class: "chip", title: item.item_id }, nameOf(item), " ", el("small", {}, facts));
}

// `wholeReview` gives the text of a review, by its id.
function passage(cited, wholeReview) {
  const facts = [cited.time, cited.rating && `${cited.rating} of 5`].filter(Boolean).join(", ");
  const open = el("button", { type: "button", class: "link" }, "Whole review");
  const row = el("li", {}, el("q", {}, cited.text), " ", el("small", {}, facts && `${facts} `, open));
  open.onclick = async () => {
    const whole = await wholeReview(cited.review_id).then(
      (text) => el("p", { class: "whole" }, marked(Array.from(text), 0, text.length, [cited])),
      (error) => el("p", { class: "error" }, error.message));
    row.querySelector(".whole, .error")?.remove();
    row.append(whole);
  };
  return row;
}

function trend(years, first, last) {
  const said = new Map(years), most = Math.max(...said.values()), bars = [];
  for (let year = first; year <= last; year++) {
    const bar = el("i", { title: `${year}: ${people(said.get(year) ?? 0)}` });
    bar.style.height = `${(100 * (said.get(year) ?? 0)) / most}%`;
    bars.push(bar);
  }
  const label = years.map(([year, number]) => `${number} in ${year}`).join(", ");
  return el("span", { class: "trend", role: "img", "aria-label": label }, years.length > 0 && bars);
}

export function prosAndCons({ pros, cons }, wholeReview) {
  const years = [...pros, ...cons].flatMap((point) => point.years.map(([year]) => year));
  const first = Math.min(...years), last = Math.max(...years), span = years.length ? `, ${first} to ${last}` : "";
  const side = (heading, points, tone) => el("div", { class: heading.toLowerCase() },
    el("h4", {}, points.length ? `${heading}: how many say so${span}` : `No ${heading.toLowerCase()}`),
    points.map((point) => el("details", { class: "point" },
      el("summary", {}, el("span", {}, point.text), el("b", { class: tone }, String(point.support[tone])),
        el("span", { class: tone }, trend(point.years, first, last))),
      el("ul", {}, point.evidence.map((cited) => passage(cited, wholeReview))))));
  return el("div", { class: "columns" }, side("Pros", pros, "positive"), side("Cons", cons, "negative"));
}

export function said(answer, wholeReview) {
  const { kind, text, checked, model, support, evidence, because, alternatives } = answer;
  if (kind === "none") return [el("p", { class: "reason" }, sentence(answer.reason))];
  const source = kind === "quote" ? "Quoted from a review" : model !== "writer" && `Generated by ${model}`;
  return [
    el(kind === "quote" ? "blockquote" : "p", { class: "said" }, text),
    because && el("p", { class: "because" }, "Because: ", el("q", {}, because)),
    el("p", { class: "facts" },
      checked && el("span", { class: "positive" }, `${people(support.positive)} for`),
      checked && el("span", { class: support.negative ? "negative" : "lead" }, `${support.negative} against`),
      source && el("span", { class: "badge" }, source),
      !checked && el("span", { class: "badge unchecked" }, "Unchecked")),
    evidence.length > 0 && el("details", {},
      el("summary", {}, `Evidence: ${count(evidence.length, "passage")}`),
      el("ul", {}, evidence.map((cited) => passage(cited, wholeReview)))),
    ...alternatives.map((other) => el("p", { class: "lead alternative" }, `Or: ${other.text}`)),
  ];
}

export function tastesInShort({ interests, avoids }) {
  const liked = interests.slice(0, avoids.length ? 2 : 3).map((one) => one.aspect).join(", ");
  return [liked, ...avoids.slice(0, 1).map((term) => `rules out: ${term}`)].filter(Boolean).join("; ");
}

export function tastesCard({ reviews, interests, complaints, avoids }) {
  const named = (some) => some.slice(0, 8).map((one) => one.aspect);
  const rows = [["Cares about", named(interests)], ["Let down by", named(complaints)], ["Rules out", avoids]]
    .filter(([, words]) => words.length).flatMap(([name, words]) => [el("dt", {}, name), el("dd", {}, words.join(", "))]);
  return el("div", { class: "card tastes" }, el("h3", {}, `From ${count(reviews, "review")}`),
    rows.length ? el("dl", {}, rows) : el("p", { class: "lead" }, "No taste stands out, so these answers are anyone's."));
}
