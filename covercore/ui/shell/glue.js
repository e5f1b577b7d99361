// Runs the script that Python named, and gives it a few tools.

const TYPES = { f4: Float32Array, f8: Float64Array, i4: Int32Array, i2: Int16Array, u1: Uint8Array };
const PATIENCE = 250; // milliseconds for which a direct answer may hold a click back
const scripts = {};
let plotly;
let painting;
let lastEvent = 0;

// Reads an array that `figures.style.packed` wrote.
function unpack({ dtype, bdata }) {
  const text = atob(bdata);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new TYPES[dtype](bytes.buffer);
}

function loadPlotly(src) {
  return (plotly ??= new Promise((resolve, reject) => {
    const onload = () => resolve(window.Plotly);
    const onerror = (error) => reject(error, (plotly = null)); // so that the next chart tries again
    document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
  }));
}

// All who wait go on together, so that their changes share the next frame.
function painted() {
  return (painting ??= new Promise((done) => requestAnimationFrame(() => setTimeout(() => done((painting = null))))));
}

function firstLine(text) {
  const cut = text.indexOf("\n");
  return [text.slice(0, cut), text.slice(cut + 1)];
}

// Streamlit merges quick reruns, so each event travels with the unheard ones before it.
function post(element) {
  element.component.setStateValue("events", [[0, element.header.session], ...element.events]);
}

// Paints the answer of `ui/direct.py` to the events not yet heard. Only then does it post them,
// because Streamlit starts to redraw the page at once and would hold the drawings up.
async function askDirectly(sender, number) {
  const waiting = new AbortController();
  waiting.signal.onabort = () => post(sender);
  const giveUp = () => waiting.abort(); // whatever the visitor does next must come second
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, giveUp, { capture: true, signal: waiting.signal });
  setTimeout(giveUp, PATIENCE);
  const elements = [...document.querySelectorAll("[data-direct]")];
  const events = JSON.stringify(elements.flatMap(({ events }) => events).sort(([a], [b]) => a - b));
  const query = new URLSearchParams({ session: sender.header.session, events });
  const frame = await fetch(`first-frame?${query}`, waiting).then((reply) => reply.json()).catch(() => ({}));
  const behind = elements.filter(({ header }) => frame[header.key] && header.latest < number);
  for (const element of behind) element.dataset.ahead = number;
  await Promise.all(behind.map((element) => paint(element, frame[element.header.key])));
  if (behind.length) await painted();
  giveUp();
}

async function paint(element, payload) {
  const theme = getComputedStyle(element).color;
  if (element.payload === payload && element.theme === theme) return;
  Object.assign(element, { payload, theme, ariaBusy: "true" });

  // A second import of the same script would wait behind the page's other tasks.
  const load = (name) => (scripts[name] ??= import(new URL(`${name}.js${new URL(import.meta.url).search}`, import.meta.url)));
  const [name, data] = firstLine(payload);
  const script = await load(name);
  if (element.payload !== payload) return;
  await script.default(element, JSON.parse(data), {
    load,
    unpack,
    painted,
    plotly: () => loadPlotly(element.plotlyUrl),
    current: () => element.payload === payload, // false once newer data has come
    still: matchMedia("(prefers-reduced-motion: reduce)").matches,
    pending: () => element.events.map(([, event]) => event), // sent, but not yet part of `data`
    send(event) {
      lastEvent = Math.max(lastEvent + 1, Date.now());
      element.events = [...element.events, [lastEvent, event]];
      if ("direct" in element.dataset) askDirectly(element, lastEvent);
      else post(element);
    },
  });
  if (element.payload === payload) element.ariaBusy = "false";
}

export function mount(component, plotlyUrl) {
  const host = component.parentElement;
  const element = (host.ccElement ??= host.appendChild(document.createElement("div")));
  const [head, payload] = firstLine(new TextDecoder().decode(component.data));
  const header = JSON.parse(head), restarted = element.header?.session !== header.session;
  // An event is sent again and again until the server has heard it, and never after.
  const events = (element.events ?? []).filter(([number]) => number > header.heard);
  Object.assign(element, { component, plotlyUrl, header, events });
  element.toggleAttribute("data-direct", "latest" in header);
  if (restarted && events.length) post(element);
  if (header.latest < element.dataset.ahead && !restarted) return; // from a run that began before the click
  delete element.dataset.ahead;
  paint(element, payload);
}
