// Requests, and the part of the page that waits for each.

import { $, sentence } from "./page.views.js";

// Longer than the server's own deadline, whose message says more.
const PATIENCE_MS = 45_000;
const TOO_SLOW = "The server did not reply in time. Try again.";
const UNREACHABLE = "The server could not be reached. Check that it is running, and try again.";
const FIELDS = {
  user_id: "The user's id", item_id: "The item's id", item_ids: "The list of items", history: "The history",
  need: "The need", avoid: "What to avoid", aspect: "The aspect", texts: "The review", phrases: "The list of phrases",
};

let key = "", keyAsked = null;

export async function api(route, body) {
  for (;;) {
    const sent = key, headers = sent ? { Authorization: `Bearer ${sent}` } : {};
    const options = body
      ? { method: "POST", headers: { ...headers, "Content-Type": "application/json" }, body: JSON.stringify(body) }
      : { headers };
    const response = await fetch(`v1/${route}`, { ...options, signal: AbortSignal.timeout(PATIENCE_MS) }).catch((error) => {
      throw new Error(error.name === "TimeoutError" ? TOO_SLOW : UNREACHABLE);
    });
    // A proxy's error page is not JSON.
    const reply = await response.json().catch(() => null);
    if (response.ok && reply) return reply;
    if (response.status !== 401) throw new Error(refusal(response.status, reply?.detail));
    if (sent === key) await askForKey();
  }
}

function problem({ loc, msg, type }) {
  const field = FIELDS[loc[1]] ?? "One field", limit = msg.match(/\d+/)?.[0];
  if (type === "string_too_long") return `${field} is too long. Keep it to ${limit} characters.`;
  if (type === "too_long") return `${field} has too many entries. Give at most ${limit}.`;
  return loc[1] ? `${field} cannot be used as it is.` : sentence(msg);
}

function refusal(status, detail) {
  if (Array.isArray(detail)) return detail.map(problem).join(" ");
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
export function part(id, work) {
  const status = $(`#${id} .status`), result = $(`#${id} .result`);
  let latest = 0;
  async function run(reveals = false) {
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
    // On a laptop or a phone, the place for a result may be off the screen.
    const { top } = status.getBoundingClientRect();
    if (reveals && (top < 0 || top > innerHeight - 200)) status.scrollIntoView();
  }
  $(`#${id} form`)?.addEventListener("submit", (event) => {
    event.preventDefault();
    run(true);
  });
  return run;
}
