// Scrolls to the top whenever its data changes, so that a new step is read from its beginning.

export default function (element) {
  element.className = "cc-unseen";
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}
