// Keys and clicks are carried out one at a time, in their order, each on the page as the one before it left it.
import { all, notify, one, withProgress } from "./server.js";

// In milliseconds: nobody takes in something new faster than the first, and typing has stopped after the second.
const TIME_TO_SEE = 250;
const PAUSE = 700;

// By the `data-do` of their buttons. Each gets its button, and the time of the key or the click.
export const actions = {};
// Each may turn a key into an action.
export const keyHandlers = [];

let queue = Promise.resolve();
let waiting = 0;
let unseen = 0;
let failures = 0;
let lastKeyAt = 0;
let isDropping = false;
const showBusy = () => (document.body.ariaBusy = waiting + unseen > 0);

// When one fails, those behind it were meant for a page that never came, and so is all until the typing pauses.
export function run(action) {
  const failuresBefore = failures;
  waiting++;
  showBusy();
  queue = queue
    .then(() => failures === failuresBefore && withProgress((async () => action())()))
    .catch((failure) => {
      failures++;
      isDropping = true;
      notify(failure.message, true);
    })
    .finally(() => (waiting--, showBusy()));
}

// The time from which what has just been drawn may be decided on.
export function seenFrom() {
  unseen++;
  setTimeout(() => (unseen--, showBusy()), TIME_TO_SEE);
  return performance.now() + TIME_TO_SEE;
}

export function requireSeen(time, from) {
  if (!(time >= from)) throw new Error("That was not applied: it came before you could see what it was about.");
}

export function moveFocus(controls, step) {
  controls[Math.max(0, controls.indexOf(document.activeElement) + step)]?.focus();
}

// A list or a button has the keys only if Tab led to it.
let tabbedTo;
document.addEventListener("keyup", ({ key }) => key === "Tab" && (tabbedTo = document.activeElement));
document.addEventListener("pointerdown", () => (tabbedTo = null));

function actionOf({ key: typed, repeat, timeStamp }) {
  const [key, focused] = [typed.toLowerCase(), document.activeElement];
  const hasKeys = focused.matches("input:not([type=checkbox]), textarea") || (focused === tabbedTo && focused.matches("select"));
  const field = hasKeys ? focused : null;
  if (focused === tabbedTo && focused.matches("button, a, summary") && key === "enter") return;
  const own = keyHandlers.map((handler) => handler(key, field)).find(Boolean);
  if (own) return () => repeat && key === "enter" || own(null, timeStamp);
  if (field) return key === "escape" && (() => field.blur());
  const button = all("button[data-key]:enabled").find((button) => button.dataset.key === key && button.checkVisibility());
  if (button) return () => (repeat && !key.startsWith("arrow")) || actions[button.dataset.do](button, timeStamp);
}

// What the browser would have done with a key that had to wait.
function typeLate({ key }) {
  const field = document.activeElement;
  if (key === " " && field.matches("[type=checkbox]")) field.click();
  else if (field.matches("input") && key.length === 1) document.execCommand("insertText", false, key);
  else if (field.matches("input") && key === "Backspace") document.execCommand("delete");
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing || /^(Tab|Shift|F\d+)$/.test(event.key)) return;
  isDropping &&= event.timeStamp - lastKeyAt < PAUSE;
  lastKeyAt = event.timeStamp;
  // A key that is held down presses no button twice.
  if (isDropping || (event.repeat && event.target.matches("button") && !event.key.startsWith("Arrow"))) return event.preventDefault();
  if (!waiting && !actionOf(event)) return;
  event.preventDefault();
  run(() => (actionOf(event) || (() => typeLate(event)))());
});

// A clicked button does not take the focus, or Space and Enter would press it again.
document.addEventListener("mousedown", (event) => {
  if (!event.target.closest("button[data-do]")) return;
  event.preventDefault();
  if (!document.activeElement.matches("#find")) document.activeElement.blur();
});

document.addEventListener("click", (event) => {
  const clicked = event.target.closest("button[data-do]");
  if (!clicked) return;
  event.preventDefault();
  // The second click of a double click lands on whatever has taken the place of the first one's target.
  if (event.detail > 1 && !("repeats" in clicked.dataset)) return notify("A double click counts once.");
  run(() => {
    const button = clicked.isConnected ? clicked : clicked.id && one(`#${clicked.id}`);
    if (button && button.checkVisibility() && button.ariaDisabled !== "true") return actions[button.dataset.do](button, event.timeStamp);
  });
});

document.addEventListener("submit", (event) => event.preventDefault());
