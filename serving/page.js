"use strict";

const DROPPED = {
  too_short: "Too short",
  too_long: "Too long",
  pronoun: "About a person (I, my, she…)",
  not_praise: "Not praise",
  low_score: "Scored too low",
};
const WORD = /[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)*/gu;
const PLURALS = [
  [/es$/, ""], [/s$/, ""], [/ies$/, "y"], [/ves$/, "f"], [/ves$/, "fe"], [/men$/, "man"],
  [/^children$/, "child"], [/^feet$/, "foot"], [/^teeth$/, "tooth"], [/^mice$/, "mouse"],
];
const ITEMS_TICKED = 3, EVIDENCE_SHOWN = 3;

const titles = new Map();
let key = "", keyAsked = null;

const $ = (selector) => document.querySelector(selector);
const lines = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);
const optional = (selector) => $(selector).value.trim() || null;
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.!?]$/.test(text) ? "" : ".");

// Strings become text nodes, so nothing in a review is ever parsed as markup.
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  for (const child of children.flat()) if (child) node.append(child);
  return node;
}

// Requests

async function api(route, body) {
  for (;;) {
    const sent = key, headers = sent ? { Authorization: `Bearer ${sent}` } : {};
    const options = body
      ? { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) }
      : { headers };
    const response = await fetch(`v1/${route}`, options).catch(() => {
      throw new Error("The server could not be reached. Check that it is running, and try again.");
    });
    // A proxy's error page is not JSON.
    const reply = await response.json().catch(() => null);
    if (response.ok && reply) return reply;
    if (response.status !== 401) throw new Error(refusal(response.status, reply?.detail));
    if (sent === key) await askForKey();
  }
}

function refusal(status, detail) {
  if (Array.isArray(detail)) {
    const problems = detail.map(({ loc, msg }) => (loc[1] ? `${msg} (in ${loc[1]})` : msg));
    return `The server could not use this request. ${problems.map(sentence).join(" ")}`;
  }
  if (status === 413) return "That is too much text for one request.";
  if (status === 503) return "The server is busy or still starting. Try again in a moment.";
  return `The server gave no usable reply (HTTP ${status}). ${typeof detail === "string" ? sentence(detail) : ""}`;
}

// Every refused request waits on the one form, and is then sent again.
function askForKey() {
  return (keyAsked ??= new Promise((resolve) => {
    const form = $("#key-form"), focused = document.activeElement;
    form.hidden = false;
    $("#key-why").textContent = key ? "The server refused that key. Try another." : "This server needs its API key.";
    $("#key").focus();
    form.onsubmit = (event) => {
      event.preventDefault();
      key = $("#key").value.trim();
      keyAsked = null;
      form.reset();
      form.hidden = true;
      focused?.focus();
      resolve();
    };
  }));
}

// `work` gives a summary and the nodes to show. Only the latest call may show anything.
function part(id, work) {
  const status = $(`#${id} .status`), result = $(`#${id} .result`);
  let latest = 0;
  async function run() {
    const turn = ++latest;
    status.className = "status";
    status.textContent = "Working…";
    result.ariaBusy = "true";
    const [summary, nodes] = await work().catch((error) => [error.message, null]);
    if (turn !== latest) return;
    status.classList.toggle("error", !nodes);
    status.textContent = summary;
    result.replaceChildren(...(nodes ?? []));
    result.ariaBusy = "false";
  }
  $(`#${id} form`)?.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  return run;
}

// Label

function spells(word, name) {
  const plain = word.toLowerCase().replaceAll("’", "'").replace(/'s$/, "");
  return plain === name || PLURALS.some(([ending, singular]) => plain.replace(ending, singular) === name);
}

// The API names aspects in the singular and gives no spans for them.
function withAspects({ text, aspects }) {
  const names = aspects.map((aspect) => aspect.match(WORD)).filter(Boolean).sort((a, b) => b.length - a.length);
  const words = [...text.matchAll(WORD)], nodes = [];
  let done = 0;
  words.forEach(({ index }, at) => {
    const name = names.find((parts) => parts.every((one, n) => words[at + n] && spells(words[at + n][0], one)));
    if (!name || index < done) return;
    const last = words[at + name.length - 1], end = last.index + last[0].length;
    nodes.push(text.slice(done, index), el("mark", {}, text.slice(index, end)));
    done = end;
  });
  return [...nodes, text.slice(done)];
}

async function label() {
  const text = $("#review").value;
  const [edus] = (await api("label", { texts: [text], all: true })).results;
  if (!edus.length) return ["There is nothing to label in this text.", []];
  // Spans count code points, where a string's own indices count UTF-16 units.
  const points = Array.from(text), review = el("p", { class: "card review" }), rows = el("tbody", {});
  let done = 0;
  edus.forEach((edu, at) => {
    const kind = edu.dropped ? "dropped" : "kept", number = String(at + 1), score = edu.score.toFixed(2);
    const verdict = edu.dropped ? (DROPPED[edu.dropped] ?? edu.dropped) : "Justification";
    const attributes = { class: `edu ${kind}`, "data-number": number, title: `${verdict}; score ${score}` };
    review.append(points.slice(done, edu.start).join(""), el("span", attributes, withAspects(edu)));
    const cells = [number, withAspects(edu), score, verdict];
    rows.append(el("tr", { class: kind }, cells.map((cell) => el("td", {}, cell))));
    done = edu.end;
  });
  review.append(points.slice(done).join(""));
  const head = el("tr", {}, ["#", "EDU", "Score", "Verdict"].map((name) => el("th", { scope: "col" }, name)));
  const kept = edus.filter((edu) => !edu.dropped).length;
  return [
    `${count(kept, "justification")} in ${count(edus.length, "EDU")}. Aspects are highlighted.`,
    [review, el("table", {}, el("thead", {}, head), rows)],
  ];
}

// Justify

function card(kind, heading, badge, checked, ...body) {
  const header = el("header", {}, el("h3", {}, heading), el("span", { class: "badge" }, badge),
    !checked && el("span", { class: "badge unchecked" }, "Unchecked"));
  return el("article", { class: `card ${kind}` }, header, ...body);
}

function facts({ aspect, support }) {
  return el("p", { class: "facts" },
    el("span", {}, "Aspect: ", el("mark", {}, aspect)),
    el("span", { class: "positive" }, `Praised in ${count(support.positive, "review")}`),
    el("span", { class: support.negative ? "negative" : "lead" }, `Criticised in ${support.negative}`));
}

function cited(evidence) {
  const rows = evidence.map(({ text, review_id, start, end }) =>
    el("li", {}, el("q", {}, text), " ", el("small", {}, `review ${review_id}, characters ${start}–${end}`)));
  return el("details", evidence.length <= EVIDENCE_SHOWN ? { open: "" } : {},
    el("summary", {}, `Evidence: ${count(evidence.length, "passage")}`), el("ul", {}, rows));
}

function answerCard(answer) {
  const { item_id, kind, text, checked, evidence } = answer, title = titles.get(item_id);
  const badge = { quote: "Quoted from a review", generated: `Generated by ${answer.model}`, none: "No answer" }[kind];
  return card(kind, title ? [title, " ", el("small", {}, item_id)] : item_id, badge, checked,
    kind === "none"
      ? el("p", { class: "reason" }, sentence(answer.reason))
      : el(kind === "quote" ? "blockquote" : "p", { class: "said" }, text),
    !checked && el("small", {}, "These are the generator's own words. They were not checked against any review."),
    answer.aspect && facts(answer),
    evidence.length > 0 && cited(evidence));
}

async function justify() {
  const ticked = [...document.querySelectorAll("#items :checked")].map((box) => box.value);
  const item_ids = [...new Set([...ticked, ...lines($("#other-items").value)])];
  if (!item_ids.length) throw new Error("Pick an item, or type an item's id.");
  const user_id = optional("#user");
  const { answers } = await api("justify", {
    user_id, item_ids, aspect: optional("#aspect"), model: optional("#model"), unchecked: $("#unchecked").checked,
  });
  return [`${count(answers.length, "item")} for ${user_id ?? "an unknown user"}.`, answers.map(answerCard)];
}

// Expand

async function expand() {
  const phrases = lines($("#phrases").value);
  if (!phrases.length) throw new Error("Type at least one phrase.");
  const draft = await api("expand", { phrases, user_id: optional("#draft-user"), item_id: optional("#draft-item") });
  return ["The draft is ready.", [card("generated", "Draft", `Generated by ${draft.model}`, false,
    el("p", { class: "said" }, draft.text),
    el("small", {}, "No customer wrote this, and it was not checked against any review."))]];
}

// What the server has loaded

function showModels({ generators, threshold, version }) {
  const expands = generators.some((name) => name.startsWith("expansionnet"));
  $("#model").replaceChildren(
    new Option(generators.length ? "Default" : "None: quotes only", ""), ...generators.map((name) => new Option(name)));
  $("#unchecked-choice").hidden = !generators.length;
  $("#no-expander").hidden = expands;
  $("#draft").disabled = !expands;
  $("#loaded").hidden = false;
  $("#loaded").textContent = `A justification passes the rules and scores at least ${threshold.toFixed(2)}. `
    + `Run version: ${version}.`;
}

function showUser() {
  for (const chip of $("#users").children) chip.ariaPressed = String(chip.textContent === optional("#user"));
}

function showSamples({ users, items }) {
  $("#users").replaceChildren(...users.map((user) => el("button", { type: "button", class: "chip" }, user)));
  $("#user").value ||= users[0] ?? "";
  showUser();
  $("#items").replaceChildren(...items.map(({ item_id, title }, at) => {
    titles.set(item_id, title);
    const box = el("input", { type: "checkbox", value: item_id });
    box.checked = at < ITEMS_TICKED && !optional("#other-items");
    return el("label", { class: "chip", title: item_id }, box, title || item_id);
  }));
}

const setUp = part("setup", async () => {
  try {
    showModels(await api("models"));
    showSamples(await api("samples"));
    return ["", []];
  } catch (error) {
    const again = el("button", { type: "button" }, "Try again");
    again.onclick = setUp;
    return ["", [el("p", { class: "error", role: "alert" }, `The samples did not load. ${error.message}`), again]];
  }
});

$("#user").addEventListener("input", showUser);
$("#users").addEventListener("click", ({ target }) => {
  if (target.matches("button")) $("#user").value = target.textContent;
  showUser();
});
part("justify", justify);
part("expand", expand);
setUp();
part("label", label)();
