// Hears the arrow keys and a presenter's clicker, unless the control in focus has a use for them.

const WAYS = { ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back" };
const TAKES_ALL = `textarea, input:is([type=text], [type=number]), [role=menu] *, [role=application]${CSS.supports("selector(:open)") ? ", select:open, select:open *" : ""}`;
const TAKES_ARROWS = "input:is([type=range], [type=radio]), [role=tab]";

// A list or a row of choices keeps the focus after use, but its user then means the keys to step.
let tabbed = false, usedList = null, lastKey = "";
const on = (type, act) => addEventListener(type, act, { capture: true });
on("pointerdown", ({ target }) => ([tabbed, usedList, lastKey] = [false, target.closest?.("label")?.control, ""]));
on("keydown", ({ key }) => ([tabbed, usedList, lastKey] = key === "Tab" ? [true, null, key] : [tabbed, usedList, key]));
on("keyup", () => (lastKey = ""));
on("change", ({ target }) => {
  if (!WAYS[lastKey]) usedList = target; // paging through a list is not yet a choice
});

// Calls `act("forward")` or `act("back")` for as long as `element` is on the page.
export function onClicker(element, act, view = window) {
  const listening = new AbortController();
  element.clickerListening?.abort();
  element.clickerListening = listening;
  view.addEventListener("keydown", (event) => {
    if (!element.isConnected) return listening.abort();
    const { key, target } = event;
    if (!WAYS[key] || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || target.matches?.(TAKES_ALL)) return;
    if (target.matches?.("select") && target !== usedList) return;
    if (key.startsWith("Arrow") && target.matches?.(TAKES_ARROWS) && (tabbed || target.type === "range")) return;
    event.preventDefault();
    event.stopPropagation();
    act(WAYS[key]);
  }, { capture: true, signal: listening.signal });
}

export default function (element, commands, { send }) {
  element.className = "cc-unseen";
  onClicker(element, (way) => send(commands[way]));
}
