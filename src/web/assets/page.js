// What every page has: buttons that carry their own request, filters and pages of a table, and the choice of supplier.
import { actions, requireSeen, run, seenFrom } from "./actions.js";
import { loadParts, notify, reload, setAddress } from "./server.js";
import { save } from "./undo.js";

// After a request the page is drawn again, and another button may lie where the last one did.
let drawnAt = 0;

actions.send = async (button, time) => {
  const { address = location.href, request, question, stays } = button.dataset;
  requireSeen(time, drawnAt);
  if (question && !confirm(question)) return;
  const fields = button.form && Object.fromEntries(new FormData(button.form));
  if (button.form && !button.form.reportValidity()) return;
  try {
    await save(address, fields ? { ...JSON.parse(request), ...fields } : JSON.parse(request));
    // Where a page is slow to make, the line only says what was done.
    if (stays !== undefined) return button.parentElement.replaceChildren(`${button.textContent}ed`);
  } catch (failure) {
    if (!button.form) await reload();
    throw failure;
  }
  if (!sessionStorage.getItem("notice")) await reload();
  drawnAt = seenFrom();
};

actions.turn = ({ name, value }) => (setAddress({ [name]: value }, "pushState"), reload());

export const filter = {
  apply(form, note) {
    const cleared = [...form.elements].map(({ name }) => [name, ""]);
    setAddress(Object.fromEntries([...cleared, ...new FormData(form), ["skip", ""]]), note);
    return reload("#results");
  },
  restore: () => location.reload(),
};
let lastInput = 0;
document.addEventListener("input", ({ target }) => {
  const input = ++lastInput;
  if (target.form?.id !== "filter") return;
  run(() => input === lastInput && filter.apply(target.form, target.matches("select") ? "pushState" : "replaceState"));
});
let shownPlace = location.search;
addEventListener("hashchange", () => (shownPlace = location.search));
addEventListener("popstate", () => (location.hash && shownPlace === location.search) || filter.restore());

// On a button, so that the arrow keys can pass over the other suppliers.
actions.switch = ({ previousElementSibling: list }) => (location = list.value);
document.addEventListener("change", ({ target }) => {
  if (target.id === "supplier" && !target.dataset.byKeyboard) location = target.value;
});
document.addEventListener("keydown", ({ target }) => target.id === "supplier" && (target.dataset.byKeyboard = true));
document.addEventListener("pointerdown", ({ target }) => delete target.dataset?.byKeyboard);

// The cookie holds the token from now on, and an address that is passed on should not.
setAddress({ token: "" });

if (sessionStorage.getItem("notice")) notify(sessionStorage.getItem("notice"));
sessionStorage.removeItem("notice");
// A page that Back brings out of the browser's memory may be out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
loadParts();
