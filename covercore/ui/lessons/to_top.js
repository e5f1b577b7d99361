// Scrolls to the top whenever its data changes, so that a new slide is read from its beginning.

import { scrollToTop } from "../shell/internals.js";

export default function (element) {
  element.className = "cc-unseen";
  scrollToTop();
}
