// Plays episodes that Python recorded, side by side: the controls move only the clock.

const SECONDS = 15; // for the longest of them
const SLOWEST = 5; // steps a second
const STAR = "#ffd43b";

const LAYOUT = `<div class="controls">
    <button class="primary"></button><button>Step</button>
    <input type="range" min="0" step="1" aria-label="Step of the episode">
  </div><div class="lanes"></div>`;

// Options are walked move by move here, so the one under way is painted along its route.
function extras({ option, trail, steps, seen, goals, reached, picture }, { line, dot }) {
  return {
    detail(row, over) {
      if (over) return reached ? "reached the goal ✓" : "ended without reward";
      return `${seen[row].toLocaleString("en")} seen${option[row] < 0 ? "" : " · following an option"}`;
    },
    paint(view, row) {
      for (const [x, y] of goals) dot(view, x, y, goals.length < 6 ? 3 : 1, STAR, "#1f2530");
      let first = row;
      while (option[row] >= 0 && option[first] === option[row] && steps[first] - steps[first - 1] === 1) first--;
      if (first < row) line(view, trail.subarray(2 * first, 2 * row + 2), picture.colour, 2.6);
    },
  };
}

export default async function (element, data, tools) {
  const [board, lanes] = await Promise.all(["common/board", "common/lanes"].map(tools.load));
  if (!tools.current()) return;
  if (!element.firstChild) Object.assign(element, { className: "cc-replay", innerHTML: LAYOUT });
  const [play, step, slider] = element.firstChild.children;
  const walks = board.unpacked(data, tools.unpack);
  const panels = walks.map(() => document.createElement("div"));
  element.lastChild.replaceChildren(...panels);
  const players = walks.map((lane, i) => lanes.player(panels[i], lane, board, tools.still, extras(lane, board)));
  const perSecond = (end) => Math.max(end / SECONDS, SLOWEST);

  function show(clock, end) {
    Object.assign(slider, { max: end, value: Math.floor(clock) });
    for (const player of players) player(clock);
  }
  const { pauseAt } = lanes.clockwork(element, walks, { play, step, perSecond, show }, board, tools);
  slider.oninput = () => pauseAt(Number(slider.value));
}
