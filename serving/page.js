// What each part of the page asks for.

import { api, part } from "./page.api.js";
import {
  $, count, el, labelled, listing, nameOf, prosAndCons, said, tastesCard, tastesInShort,
} from "./page.views.js";

const ITEMS_TICKED = 3, USERS_OFFERED = 6, TYPING_MS = 200;
// By id, every item that has been listed.
const known = new Map();
let samples = [], opened = null;

const parts = (text, separator) => text.split(separator).map((one) => one.trim()).filter(Boolean);
const optional = (selector) => $(selector).value.trim() || null;
const reviewsOf = (item_id) => async (review_id) =>
  (await api(`review?${new URLSearchParams({ item_id, review_id })}`)).text;

// An item

const findItems = part("items", async () => {
  const q = optional("#query");
  const found = q ? (await api(`items?${new URLSearchParams({ q })}`)).items : samples;
  const chips = found.map((item) => {
    const chip = item.known_for ? listing(item) : el("button", { type: "button", class: "chip" }, nameOf(item));
    chip.onclick = () => open(item, true);
    return chip;
  });
  return [q && !found.length ? "No reviewed item has that title or id." : "", [el("div", { class: "chips" }, chips)]];
});

const showItem = part("highlights", async () => {
  const item = opened, item_ids = [item.item_id], whole = reviewsOf(item.item_id);
  const [{ highlights: [found] }, { answers: [answer] }] =
    await Promise.all([api("highlights", { item_ids }), api("justify", { item_ids })]);
  const heading = el("h3", {}, nameOf(item), " ", el("small", {}, count(found.reviewers, "reviewer")));
  return ["", [el("article", { class: "card" }, heading, said(answer, whole), prosAndCons(found, whole))]];
});

function open(item, reveals) {
  opened = item;
  offer(item);
  showItem(reveals);
}

// A shopper

function offer(item) {
  if (known.has(item.item_id)) return;
  known.set(item.item_id, item);
  const box = el("input", { type: "checkbox", value: item.item_id, checked: "" });
  $("#slate").append(el("label", { class: "chip", title: item.item_id }, box, nameOf(item)));
}

function options() {
  const asked = { need: optional("#need"), aspect: optional("#aspect"), avoid: parts($("#avoid").value, ",") };
  for (const name of ["max_chars", "min_support", "alternatives"]) {
    if (optional(`#${name}`)) asked[name] = Number(optional(`#${name}`));
  }
  return { ...asked, model: optional("#model"), unchecked: $("#unchecked").checked };
}

part("justify", async () => {
  const item_ids = [...document.querySelectorAll("#slate :checked")].map((box) => box.value);
  if (!item_ids.length) throw new Error("Tick an item, or find one above.");
  const shopper = { user_id: optional("#user"), history: parts($("#history").value, "\n") };
  const [own, anyones, tastes] = await Promise.all([
    api("justify", { ...shopper, ...options(), item_ids }), api("justify", { item_ids }), api("tastes", shopper),
  ]);
  const cards = own.answers.map((answer, at) => {
    const whole = reviewsOf(answer.item_id);
    return el("article", { class: "card" }, el("h3", {}, nameOf(known.get(answer.item_id))),
      el("div", { class: "columns" },
        el("div", { class: "own" }, el("h4", {}, "For this shopper"), said(answer, whole)),
        el("div", { class: "anyones" }, el("h4", {}, "For anyone"), said(anyones.answers[at], whole))));
  });
  return [own.answers[0].known_user === false ? "The run has no review by this user." : "", [tastesCard(tastes), ...cards]];
});

function markUser() {
  for (const chip of $("#users").children) chip.ariaPressed = String(chip.value === optional("#user"));
}

async function offerUsers(users) {
  const tastes = await Promise.all(users.map((user_id) => api("tastes", { user_id })));
  const described = users.map((user, at) => [user, tastesInShort(tastes[at])]).filter(([, words]) => words);
  $("#users").replaceChildren(...described.slice(0, USERS_OFFERED).map(([user, words]) => {
    const chip = el("button", { type: "button", class: "chip", value: user, title: user }, words);
    chip.onclick = () => {
      $("#user").value = user;
      markUser();
    };
    return chip;
  }));
  $("#user").value ||= described[0]?.[0] ?? "";
  markUser();
}

// A review, and a draft

const label = part("label", async () => {
  const text = $("#review").value;
  const { results: [edus], opinions: [opinions] } = await api("label", { texts: [text], all: true });
  if (!edus.length) return ["There is nothing to label in this text.", []];
  const kept = edus.filter((edu) => !edu.dropped).length;
  return [`${count(opinions.length, "opinion")} and ${count(kept, "justification")}.`, labelled(text, edus, opinions)];
});

part("expand", async () => {
  const phrases = parts($("#phrases").value, "\n");
  if (!phrases.length) throw new Error("Type at least one phrase.");
  const about = { user_id: optional("#draft-user"), item_id: optional("#draft-item") };
  const draft = await api("expand", { phrases, model: optional("#draft-model"), ...about });
  const answer = { ...draft, checked: false, evidence: [], alternatives: [] };
  const caution = el("small", {}, "No customer wrote this, and it was not checked against any review.");
  return ["The draft is ready.", [el("article", { class: "card" }, said(answer), caution)]];
});

// What the server has loaded

function showModels({ generators, version }) {
  const expanders = generators.filter((name) => name.startsWith("expansionnet"));
  $("#model").replaceChildren(new Option("Bundled", ""), ...generators.map((name) => new Option(name)));
  $("#unchecked-choice").hidden = !generators.length;
  $("#draft-model").replaceChildren(new Option("Bundled", ""), ...expanders.map((name) => new Option(name)));
  $("#draft-choice").hidden = !expanders.length;
  $("#loaded").hidden = false;
  $("#loaded").textContent = `Run version: ${version}.`;
}

const setUp = part("setup", async () => {
  try {
    showModels(await api("models"));
    const { users, items } = await api("samples");
    samples = items;
    items.slice(0, ITEMS_TICKED).forEach(offer);
    findItems();
    if (items.length && !opened) open(items[0], false);
    await offerUsers(users);
    return ["", []];
  } catch (error) {
    const again = el("button", { type: "button" }, "Try again");
    again.onclick = () => setUp();
    return ["", [el("p", { class: "error", role: "alert" }, `The samples did not load. ${error.message}`), again]];
  }
});

let typing;
$("#query").addEventListener("input", () => {
  clearTimeout(typing);
  typing = setTimeout(findItems, TYPING_MS);
});
$("#user").addEventListener("input", markUser);
// Only ExpansionNet reads them.
$("#draft-model").addEventListener("change", ({ target }) => ($("#draft-ids").hidden = !target.value));
setUp();
label();
