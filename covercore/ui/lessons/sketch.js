// Shows the HTML of `matrices.py`, and sends `press` with the states that were pressed.

import patch from "../shell/markup.js";

export default function (element, { html, press }, tools) {
  patch(element, html, tools);
  element.className = press ? "cc-sketch" : "cc-sketch inert";
  for (const button of element.querySelectorAll("button")) button.disabled = !press;
  element.onclick = ({ target }) => {
    const pressed = target.closest("[data-send]");
    if (press && pressed) tools.send({ ...press, value: JSON.parse(pressed.dataset.send) });
  };
}
