// One action at a time: a key or a click that comes early must not decide what nobody has seen.
import { all, notify, withProgress } from "./server.js";

// Nobody takes in a new row faster than this, in milliseconds.
const TIME_TO_SEE = 250;

// By the `data-do` of their buttons.
export const actions = {};
// Each may turn a key into an action.
export const keyHandlers = [];

let isBusy = false;
let hasDecided = false;
export const noteDecision = () => (hasDecided = true);

export async function run(action) {
  if (isBusy) return notify("That was not applied: the last action was still under way.", true);
  document.body.ariaBusy = isBusy = true;
  hasDecided = false;
  await withProgress((async () => action())()).catch((failure) => notify(failure.message, true));
  if (hasDecided) await new Promise((resume) => setTimeout(resume, TIME_TO_SEE));
  document.body.ariaBusy = isBusy = false;
}

export function moveFocus(controls, step) {
  controls[Math.max(0, controls.indexOf(document.activeElement) + step)]?.focus();
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.toLowerCase();
  const field = event.target.closest("input:not([type=checkbox]), select");
  // A key that is held down presses no button twice.
  if (event.repeat && !field && (key === "enter" || key === " ")) return event.preventDefault();
  const own = keyHandlers.map((handler) => handler(key, field)).find(Boolean);
  const isShortcut = !field && (!event.repeat || key.startsWith("arrow"));
  const button = isShortcut && all("button[data-key]:enabled").find((button) => button.dataset.key === key);
  const action = own ?? (button ? () => actions[button.dataset.do](button) : field && key === "escape" && (() => field.blur()));
  if (!action) return;
  event.preventDefault();
  run(action);
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("button[data-do]");
  if (!button) return;
  event.preventDefault();
  // The second click of a double click lands on whatever has taken the place of the first one's target.
  if (event.detail > 1 && !("repeats" in button.dataset)) return notify("A double click counts once.");
  run(() => actions[button.dataset.do](button));
});
