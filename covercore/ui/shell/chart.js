// Draws a Plotly figure in place, in the page's colours, with download buttons.

import { pageBackground } from "./internals.js";
import * as morph from "./morph.js";
import * as states from "./states.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

// The label as a file's name: "λ₂ and cover time" gives "lambda2-and-cover-time".
function fileName(label) {
  return label.normalize("NFKC").toLowerCase().replaceAll("λ", "lambda").replace(/[^\p{L}\p{N}]+/gu, "-").replace(/^-|-$/g, "");
}

// A trace with `meta.preview` shows what a click would do, and is no part of the result.
function download(Plotly, element, format) {
  const { data, layout, clientWidth: width, clientHeight: height } = element.plot;
  const figure = { data: data.filter(({ meta }) => !meta?.preview), layout: { ...layout, paper_bgcolor: pageBackground() } };
  const filename = fileName(element.label);
  Plotly.downloadImage(figure, { format, filename, width, height, scale: format === "png" ? 3 : 1 });
}

function build(Plotly, element) {
  element.className = "cc-chart";
  element.innerHTML = `<div role="img"></div><svg class="cc-overlay"></svg>
    <span class="cc-downloads"><button>SVG</button><button>PNG</button></span>`;
  [element.plot, element.overlay] = element.children;
  for (const button of element.querySelectorAll("button")) {
    button.onclick = () => download(Plotly, element, button.textContent.toLowerCase());
  }
  const watcher = new ResizeObserver(() => {
    const { clientWidth: width, clientHeight: height } = element;
    if (!element.isConnected) {
      watcher.disconnect();
      Plotly.purge(element.plot);
    } else if (width && (width !== element.plot.layout.width || height !== element.plot.layout.height)) {
      element.finishMorph?.();
      Plotly.relayout(element.plot, { width, height });
    }
  });
  watcher.observe(element);
}

export default async function (element, { figure, label, height, pick, group }, tools) {
  element.style.height = height;
  const Plotly = await tools.plotly();
  if (!tools.current() || !element.isConnected) return;
  if (element.plot) {
    // A redraw takes several frames. First let the page paint its new numbers.
    element.finishMorph?.();
    await tools.painted();
    if (!tools.current() || !element.isConnected) return;
  } else build(Plotly, element);
  element.label = label;
  element.plot.setAttribute("aria-label", label);

  const { color, fontFamily, fontSize } = getComputedStyle(element);
  const layout = Object.assign(figure.layout, {
    width: element.clientWidth || 300,
    height: element.clientHeight || 300,
    font: { color, family: fontFamily, size: parseFloat(fontSize) * 0.86, ...figure.layout.font },
    hoverlabel: { bgcolor: pageBackground(), font: { color, family: fontFamily }, namelength: -1 },
  });
  for (const [name, axis] of Object.entries(layout)) {
    if (/^[xy]axis/.test(name) && axis.title) axis.title.font ??= { size: layout.font.size };
  }
  layout.legend.font = { size: layout.font.size * 0.88 };
  const before = element.states;
  Plotly.react(element.plot, figure.data, layout, CONFIG);
  states.attach(element, { pick, group }, tools);
  if (layout.meta?.morph && !tools.still) morph.start(element, before, tools);
}
