// The start of a page that holds its own trace.
import { Viewer } from "viewer/viewer.js";
import { byId } from "viewer/dom.js";

export const viewer = new Viewer(JSON.parse(byId("document").textContent ?? ""), 0);
