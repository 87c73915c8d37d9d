// What every page has: buttons that carry their own request, parts that load later, and the choice of supplier.
import { actions } from "./actions.js";
import { loadParts, notify, reload } from "./server.js";
import { save } from "./undo.js";

actions.send = async ({ dataset: { address = location.href, request, question } }) => {
  if (question && !confirm(question)) return;
  await save(address, JSON.parse(request)).finally(() => sessionStorage.getItem("notice") || reload());
};

// On a button, so that the arrow keys can pass over the other suppliers.
actions.switch = ({ previousElementSibling: list }) => (location = list.value);
document.addEventListener("change", ({ target }) => {
  if (target.id === "supplier" && !target.dataset.byKeyboard) location = target.value;
});
document.addEventListener("keydown", ({ target }) => target.id === "supplier" && (target.dataset.byKeyboard = true));
document.addEventListener("pointerdown", ({ target }) => delete target.dataset?.byKeyboard);

// The cookie holds the token from now on, and an address that is passed on should not.
const address = new URL(location);
address.searchParams.delete("token");
history.replaceState(null, "", address);

if (sessionStorage.getItem("notice")) notify(sessionStorage.getItem("notice"));
sessionStorage.removeItem("notice");
// A page that Back brings out of the browser's memory may be out of date.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
loadParts();
