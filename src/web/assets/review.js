// The queue: one row beside its candidates.
import { actions, keyHandlers, requireSeen, run, seenFrom } from "./actions.js";
import { filter } from "./page.js";
import { all, get, notify, one, setAddress } from "./server.js";
import { hooks, save } from "./undo.js";

const rowKey = () => one("#row")?.dataset.row;
const chosen = () => one(".candidate[aria-selected=true]");
// The rows that were skipped or decided belong to this entry of the browser's history.
const passed = () => history.state?.passed ?? [];

// From when each row, and each item beside it, may be decided on.
const seen = new Map();
const pairing = (candidate) => JSON.stringify([rowKey(), candidate?.dataset.item]);
function noteShown(from) {
  for (const shown of [null, ...all(".candidate")].map(pairing)) seen.set(shown, seen.get(shown) ?? from);
  choose(chosen());
}

async function showRow({ key = "", keys = passed(), isRejected = false }, note = "replaceState") {
  const shown = Object.fromEntries(new FormData(one("#filter")));
  lastSearch++;
  one("#queue").innerHTML = await get(`${location.pathname}/row?${new URLSearchParams({ ...shown, key })}`, { keys, isRejected });
  setAddress({ ...shown, key: rowKey() ?? "" }, note, { passed: keys.filter((other) => other !== rowKey()) });
  one("#to-review").textContent = one("#state").dataset.toReview;
  one("#to-approve").textContent = one("#state").dataset.toApprove;
  one("#spoken").textContent = one("#row-name")?.textContent ?? "No row is left.";
  Object.assign(one("#pack"), { value: "", isTyped: false }).blur();
  noteShown(seenFrom());
}

function choose(candidate) {
  if (!candidate?.matches(".candidate")) return;
  for (const other of all(".candidate")) other.setAttribute("aria-selected", other === candidate);
  one("#candidates").setAttribute("aria-activedescendant", candidate.id);
  one("#row-name").replaceChildren(candidate.querySelector("template").content.cloneNode(true));
  // A suggested pack is that of one item. A typed one stays.
  if (!one("#pack").isTyped) one("#pack").value = candidate.dataset.pack ?? "";
  candidate.scrollIntoView({ block: "nearest" });
}

function chooseNth(number) {
  if (number > all(".candidate").length) throw new Error(`That was not applied: there is no item ${number}.`);
  choose(all(".candidate")[number - 1]);
}

async function decide(choice, time, candidate, details = {}) {
  if (!rowKey()) return;
  requireSeen(time, seen.get(pairing(candidate)));
  const { row: key, fingerprint } = one("#row").dataset;
  const item = candidate && { item: `id:${candidate.dataset.item}`, itemFingerprint: candidate.dataset.fingerprint };
  await save(`${location.pathname}/decide`, { key, fingerprint, choice, ...item, ...details }, key).catch(async (failure) => {
    await showRow({ key }).catch(() => {});
    throw failure;
  });
  await showRow({ keys: [...passed(), key], isRejected: choice === "reject" });
}

async function decideChosen(choice, time, details) {
  await searching;
  if (rowKey() && !chosen()) throw new Error("There is no item to choose. Find one with F, or mark the row new with N.");
  return decide(choice, time, chosen(), details);
}

// A search runs beside the typing, and only the last one's answer counts.
let lastSearch = 0;
let searching;
async function find(more = false) {
  const [search, query] = [++lastSearch, new URLSearchParams({ key: rowKey(), text: one("#find").value, more })];
  const html = await get(`${location.pathname}/search?${query}`);
  if (search !== lastSearch) return;
  one("#candidates").innerHTML = html;
  noteShown(seenFrom());
}

Object.assign(actions, {
  accept(_, time) {
    const pack = one("#pack");
    if (pack.reportValidity()) return decideChosen("accept", time, { pack: pack.value.trim() || null });
  },
  reject: (_, time) => decideChosen("reject", time),
  new: (_, time) => decide("new", time),
  ignore: (_, time) => decide("ignore", time),
  find() {
    if (!rowKey()) throw new Error("There is no row to find an item for.");
    Object.assign(one("#find"), { hidden: false }).focus();
  },
  more: () => find(true).then(() => one("#find").focus()),
  pack: () => (one("#pack").focus(), one("#pack").select()),
  next: () => rowKey() && showRow({ keys: [...passed(), rowKey()] }, "pushState"),
  previous: () => one("#state").dataset.previous && showRow({ key: one("#state").dataset.previous }, "pushState"),
  ask: ({ dataset: { address } }) => save(address, "ask").finally(() => showRow({})),
  restart: () => showRow({ keys: [] }, "pushState"),
  image: (button) => button.replaceWith(Object.assign(new Image(), { src: button.dataset.address, alt: "The supplier's image" })),
});

hooks.afterUndo = (key = rowKey()) => showRow({ key });
filter.apply = (_, note) => showRow({ keys: [] }, note);
filter.restore = () => {
  const place = new URLSearchParams(location.search);
  for (const field of one("#filter").elements) field.value = place.get(field.name) ?? (field.name === "status" ? "waiting" : "");
  run(() => showRow({ key: place.get("key") ?? "" }));
};

keyHandlers.push((key, field) => {
  const step = { arrowup: "previousElementSibling", arrowdown: "nextElementSibling" }[key];
  if (step && !field) return () => (one("#candidates")?.focus({ preventScroll: true }), choose(chosen()?.[step]));
  if (step && field.id === "find") return async () => (await searching, choose(chosen()?.[step]));
  if (field?.id === "find" && key === "escape") return () => showRow({ key: rowKey() });
  if ((!field || field.matches("#find, #pack")) && key === "enter") return actions.accept;
  if (field?.matches("#filter input") && key === "enter") return () => field.blur();
  if (!field && key === "/") return () => one("#filter input").focus();
  if (!field && /^[1-9]$/.test(key)) return () => chooseNth(key);
});

document.addEventListener("click", ({ target }) => choose(target.closest(".candidate")));
document.addEventListener("input", ({ target }) => {
  if (target.id === "pack") target.isTyped = true;
  if (target.id === "find") searching = find().catch((failure) => notify(failure.message, true));
});

noteShown(0);
if (passed().length) filter.restore();
