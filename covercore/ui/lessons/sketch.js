// Shows the HTML of `figures.matrices`, and sends what is pressed.

export default function (element, { html, inert }, { send }) {
  const focused = element.contains(document.activeElement) && document.activeElement.dataset.send;
  Object.assign(element, { className: "cc-sketch", innerHTML: html });
  element.classList.toggle("inert", inert);
  for (const button of element.querySelectorAll("button")) button.disabled = inert;
  if (focused) element.querySelector(`button[data-send="${focused}"]`)?.focus();
  element.onclick = (event) => {
    const pressed = event.target.closest("[data-send]");
    if (pressed) send(JSON.parse(pressed.dataset.send));
  };
}
