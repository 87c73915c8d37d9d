// The table of like rows. A tick belongs to a row of a supplier, and not to a place in the table.
import { actions, keyHandlers, moveFocus, requireSeen, seenFrom } from "./actions.js";
import "./page.js";
import { all, one, project, reload, supplier } from "./server.js";
import { save } from "./undo.js";

const table = () => one("#results").dataset;
const boxes = () => all("tbody input[type=checkbox]");
const startsTicked = () => table().startsTicked === "true";
// The rows that are not ticked as they were at first.
const storageKey = () => `ticks ${project} ${supplier} ${table().kind}`;
const changed = () => new Set(JSON.parse(sessionStorage.getItem(storageKey()) ?? "[]"));

function setTicks(keys, isTicked) {
  const now = changed();
  for (const key of keys) isTicked === startsTicked() ? now.delete(key) : now.add(key);
  sessionStorage.setItem(storageKey(), JSON.stringify([...now]));
  showTicks();
}

function showTicks() {
  const now = changed();
  for (const box of boxes()) box.checked = startsTicked() !== now.has(box.value);
}

// The next rows come only when they are asked for, so that no second key or click can decide them.
let shownAt = 0;
function showRows(isShown) {
  if (one("#table")) [one("#table").hidden, one("#between").hidden] = [!isShown, isShown];
  shownAt = seenFrom();
}

actions.decide = async ({ dataset: { action, all: isAll } }, time) => {
  requireSeen(time, shownAt);
  const decided = isAll ? [...changed()] : boxes().map((box) => box.value);
  const request = { action, fingerprint: isAll ? table().all : table().page, all: Boolean(isAll), changed: [...changed()] };
  await save(location.href, request).catch(async (failure) => {
    await reload();
    throw failure;
  });
  // Unticked rows stay so, unless they have gone to review.
  if (!startsTicked() || (action === "accept" && table().kind === "approve")) setTicks(decided, startsTicked());
  await reload();
  showRows(false);
  scrollTo(0, 0);
};
actions.goOn = () => showRows(true);
actions.tickAll = () => setTicks(boxes().map((box) => box.value), boxes().some((box) => !box.checked));

keyHandlers.push((key, field) => {
  const step = { arrowup: -1, arrowdown: 1 }[key];
  if (step && !field) return () => moveFocus(boxes(), step);
});

document.addEventListener("change", ({ target }) => target.type === "checkbox" && setTicks([target.value], target.checked));
addEventListener("pageshow", showTicks);
document.addEventListener("reloaded", showTicks);
showTicks();
