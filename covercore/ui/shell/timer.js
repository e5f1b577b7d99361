// Sends a command after a wait, unless the page has moved on by then.

export default function (element, { command, seconds }, { send }) {
  element.className = "cc-unseen";
  clearTimeout(element.timer);
  element.timer = setTimeout(() => element.isConnected && send(command), 1000 * seconds);
}
