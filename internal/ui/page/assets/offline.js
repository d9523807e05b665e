import { Viewer } from "./viewer.js";
import { byId } from "./dom.js";

/** An address that ends in #7 opens at step 7, and one that ends in #end at the last. */
function stepInAddress() {
  return location.hash === "#end" ? Infinity : Number(location.hash.slice(1));
}

const viewer = new Viewer(JSON.parse(byId("document").textContent ?? ""), stepInAddress());
addEventListener("hashchange", () => viewer.go(stepInAddress()));
