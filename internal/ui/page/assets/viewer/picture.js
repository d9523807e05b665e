/** @import { View } from "viewer/document.js" */
import { byId, clamp, fill, html, rem, reveal, titled } from "viewer/dom.js";
import { drawBadges, drawNode } from "viewer/nodes.js";
import { drawRoute, layRoutes } from "viewer/messages.js";
import { Stage } from "viewer/stage.js";
import { drawArrows } from "viewer/arrows.js";
import { planStage } from "viewer/plan.js";

const ZOOM_STEP = 1.25;
const LARGEST_ZOOM = 4;

/** Picture shows one state in the stage's box, at the zoom that the reader has chosen. */
export class Picture {
  constructor() {
    this.zoom = 1;
    /** The size of the drawing at a zoom of 1. */
    this.size = { width: 1, height: 1 };
  }

  /**
   * @param {View} view
   * @param {boolean} animate
   */
  draw(view, animate) {
    // The frame, unlike the box inside it, keeps its size when scroll bars come and go.
    const frame = byId("stage-frame").getBoundingClientRect();
    if (frame.width === 0) return;
    const plan = planStage(view, Math.floor(frame.width), Math.floor(frame.height));
    const stage = new Stage(view, plan);
    const nodes = [...view.doc.nodes.keys()];

    // All lines come before any label, so that the labels can avoid them.
    const lines = [...stage.edges(), ...drawArrows(stage)];
    const routes = layRoutes(stage);
    const badges = nodes.map((node) => drawBadges(stage, node));
    const messages = routes.map((route) => drawRoute(stage, route, animate));
    fill(byId("stage"), [
      ...lines,
      ...badges.map(({ leader }) => leader),
      ...messages.flatMap((message) => message.lines),
      ...nodes.map((node) => drawNode(stage, node)),
      ...[...badges, ...messages].flatMap(({ labels }) => labels),
    ]);
    byId("stage").style.fontSize = `${plan.unit}px`;
    byId("stage").setAttribute("viewBox", `0 0 ${plan.width} ${plan.height}`);
    this.size = plan;
    this.setZoom(this.zoom);
    drawNotes(view, stage.omitted);
    this.follow(view);
  }

  /** The zoom at which the whole drawing is in sight. */
  get whole() {
    const frame = byId("stage-frame").getBoundingClientRect();
    return Math.min(1, Math.floor(frame.width) / this.size.width, Math.floor(frame.height) / this.size.height);
  }

  /** @param {number} steps Positive to zoom in. */
  zoomBy(steps) {
    this.setZoom(this.zoom * ZOOM_STEP ** steps);
  }

  /**
   * Keeps the middle of the box on the same point of the drawing.
   * @param {number} zoom
   */
  setZoom(zoom) {
    const box = byId("stage-box");
    const middleX = (box.scrollLeft + box.clientWidth / 2) / this.zoom;
    const middleY = (box.scrollTop + box.clientHeight / 2) / this.zoom;
    this.zoom = clamp(zoom, this.whole, LARGEST_ZOOM);
    byId("stage").style.width = `${Math.floor(this.size.width * this.zoom)}px`;
    byId("stage").style.height = `${Math.floor(this.size.height * this.zoom)}px`;
    box.scrollTo(middleX * this.zoom - box.clientWidth / 2, middleY * this.zoom - box.clientHeight / 2);
  }

  /**
   * Scrolls to the node that takes the step.
   * @param {View} view
   */
  follow({ doc, at }) {
    const node = byId("stage").querySelector(`[data-node="${doc.states[at].step?.node ?? doc.root}"]`);
    if (node) reveal(byId("stage-box"), node, { margin: 5 * rem() });
  }
}

/**
 * Names the channels that are full, and what the drawing leaves out.
 * @param {View} view
 * @param {string[]} omitted
 */
function drawNotes({ doc, at }, omitted) {
  const full = (doc.states[at].full ?? []).map(({ name, from, to, capacity }) => {
    const title = `${name} holds ${capacity} from ${doc.nodes[from]} to ${doc.nodes[to]}, which is all it can`;
    const channel = name === "network" ? "" : `${name} `;
    return html("span", { class: "full", title }, `${channel}${doc.nodes[from]} → ${doc.nodes[to]}`);
  });
  const left = omitted.length > 0 && html("span", { class: "omitted" }, `Not drawn: ${omitted.join(", ")}`);
  fill(byId("notes"), [...titled("Full", full), left]);
}

/**
 * Lists the kinds of message with the names of their fields, since a label has only the values.
 * @param {View} view
 */
export function drawLegend({ doc }) {
  const channels = [...new Set(doc.kinds.map((kind) => kind.channel))];
  const groups = channels.flatMap((channel) => {
    const kinds = doc.kinds.filter((kind) => kind.channel === channel);
    return titled(
      channel ?? "Messages",
      kinds.map(({ label, source }) => html("span", { class: "kind", title: source }, label)),
    );
  });
  fill(byId("legend"), groups);
}
