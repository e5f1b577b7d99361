// Shows HTML that Python wrote.

export default function (element, html) {
  element.innerHTML = html;
}
