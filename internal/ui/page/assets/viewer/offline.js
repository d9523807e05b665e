// The start of a page that holds its own trace.
import { Viewer } from "viewer/viewer.js";
import { byId } from "viewer/dom.js";

new Viewer(JSON.parse(byId("document").textContent ?? ""), 0);
