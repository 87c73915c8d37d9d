// The table of like rows. A tick belongs to a row of a supplier, and not to a place in the table.
import { actions, keyHandlers, moveFocus } from "./actions.js";
import "./page.js";
import { all, notify, one, project, reload, supplier } from "./server.js";
import { save } from "./undo.js";

const storageKey = `unticked ${project} ${supplier}`;
const unticked = new Set(JSON.parse(sessionStorage.getItem(storageKey) ?? "[]"));
const boxes = () => all("tbody input[type=checkbox]");
const keep = () => sessionStorage.setItem(storageKey, JSON.stringify([...unticked]));

function showTicks() {
  for (const box of boxes()) box.checked = !unticked.has(box.value);
}

actions.decide = async ({ dataset: { action, fingerprint, all: isAll } }) => {
  const shown = boxes().map((box) => box.value);
  try {
    await save(location.href, { action, fingerprint, all: Boolean(isAll), unticked: [...unticked] });
    // Unticked matches have gone to review, and start there like any other row.
    if (action === "accept" && one("#filter").elements.status.value === "approve") {
      (isAll ? [...unticked] : shown).forEach((key) => unticked.delete(key));
    }
    keep();
  } finally {
    await reload();
  }
  scrollTo(0, 0);
};

actions.tickAll = () => {
  const tick = boxes().some((box) => !box.checked);
  for (const box of boxes()) tick ? unticked.delete(box.value) : unticked.add(box.value);
  keep();
  showTicks();
};

keyHandlers.push((key, field) => {
  const step = { arrowup: -1, arrowdown: 1 }[key];
  if (step && !field) return () => moveFocus(boxes(), step);
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("#filter select")) {
    history.pushState(null, "", `?${new URLSearchParams(new FormData(target.form))}`);
    reload().catch((failure) => notify(failure.message, true));
  } else if (target.type === "checkbox") {
    target.checked ? unticked.delete(target.value) : unticked.add(target.value);
    keep();
  }
});
addEventListener("popstate", () => location.reload());
addEventListener("pageshow", showTicks);
document.addEventListener("reloaded", showTicks);
showTicks();
