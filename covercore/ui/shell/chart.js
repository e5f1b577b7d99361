// Draws a Plotly figure in place, in the page's colours, with download buttons.

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, doubleClick: false };

function background() {
  return getComputedStyle(document.querySelector(".stApp")).backgroundColor;
}

function download(Plotly, element, format) {
  const { data, layout, clientWidth: width, clientHeight: height } = element.plot;
  const figure = { data, layout: { ...layout, paper_bgcolor: background() } };
  const filename = element.label.toLowerCase().replace(/\W+/g, "-");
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

export default async function (element, { figure, label, height, picks, group }, tools) {
  element.style.height = height;
  const [Plotly, states, morph] = await Promise.all([tools.plotly(), tools.load("states"), tools.load("morph")]);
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
    hoverlabel: { bgcolor: background(), font: { color, family: fontFamily }, namelength: -1 },
  });
  for (const [name, axis] of Object.entries(layout)) {
    if (/^[xy]axis/.test(name) && axis.title) axis.title.font ??= { size: layout.font.size };
  }
  layout.legend.font = { size: layout.font.size * 0.88 };
  const before = element.states;
  Plotly.react(element.plot, figure.data, layout, CONFIG);
  states.attach(element, { picks, group }, tools);
  if (layout.meta?.morph && !tools.still) morph.start(element, before, tools);
}
