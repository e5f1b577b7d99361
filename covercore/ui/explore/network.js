// Shows the page of `figures/network.py` in a frame, which passes the clicker's keys on.

import { onClicker } from "../shell/clicker.js";

export default function (element, { page, label, forward, back }, { send }) {
  const frame = Object.assign(document.createElement("iframe"), { title: label, srcdoc: page });
  frame.onload = () => {
    // Where the two colour schemes differ, a browser puts white behind a frame.
    frame.contentDocument.documentElement.style.colorScheme = getComputedStyle(frame).colorScheme;
    onClicker(frame, (way) => send({ forward, back }[way]), frame.contentWindow);
  };
  const focused = element.contains(document.activeElement);
  element.className = "cc-network";
  element.replaceChildren(frame);
  if (focused) window.focus();
}
