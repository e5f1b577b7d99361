// Sends "forward" and "back" for the arrow keys and a presenter's clicker.
// Clicks on the buttons whose keys are listed go the same way, since Streamlit merges quick ones.

const WAYS = { ArrowRight: "forward", PageDown: "forward", ArrowLeft: "back", PageUp: "back" };
const TYPING = "input:not([role=combobox]), textarea, [aria-expanded=true]";
const USES_ARROWS = `${TYPING}, [role=slider], [role=tab], [role=radio]`;

export default function (element, buttons, { send }) {
  element.className = "cc-unseen";
  const listening = new AbortController();
  function press(event) {
    if (!element.isConnected) return listening.abort();
    const busy = event.target.closest?.(event.key.startsWith("Arrow") ? USES_ARROWS : "textarea");
    if (!WAYS[event.key] || busy || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    event.stopPropagation();
    send(WAYS[event.key]);
  }
  function click(event) {
    const key = buttons?.find((key) => event.target.closest?.(`.st-key-${key} button`));
    if (!key || !element.isConnected) return;
    event.stopPropagation();
    send(key);
  }
  element.listening?.abort();
  element.listening = listening;
  addEventListener("keydown", press, { capture: true, signal: listening.signal });
  addEventListener("click", click, { capture: true, signal: listening.signal });
}
