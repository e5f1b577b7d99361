// Keeps the study in the address bar, and asks before a reload that would lose it.

export default function (element, { parameter, unsaved }) {
  element.className = "cc-unseen";
  window.onbeforeunload = unsaved ? (event) => event.preventDefault() : null;
  if (Object.hasOwn(history, "pushState")) return;
  // Streamlit drops the query on a change of page. Back would then land on an entry with no study.
  history.pushState = (state, title, url) => {
    const next = new URL(url, location.href);
    const study = new URL(location.href).searchParams.get(parameter);
    if (study && next.pathname !== location.pathname && !next.search) next.searchParams.set(parameter, study);
    History.prototype.pushState.call(history, state, title, next);
  };
}
