// The nodes, and the values that stand beside them.
/** @import { Layer, View } from "viewer/document.js" */
/** @import { Stage } from "viewer/stage.js" */
import { cellsOf, formerCell, isBadges, isCrowd, toneOf } from "viewer/layers.js";
import { classes, shorten, svg, textWidth } from "viewer/dom.js";
import { corners } from "viewer/geometry.js";

const LONGEST_BADGE = 22;

/** The verdict lists the rest of a node's skipped actions. */
const MOST_SKIPPED = 2;

/** @typedef {{label: string, tone?: string, style?: string}} Badge */

/**
 * @param {Layer} layer
 * @param {string} text
 */
function badgeLabel(layer, text) {
  const name = layer.name.replace(/^.*\.|\(.*/g, ""); // without a role or parameters
  if (layer.form === "bool" && text === "true") return name;
  if (layer.form === "bool" && text === "false") return `not ${name}`;
  return layer.values?.includes(text) ? text : `${name} ${text}`;
}

/**
 * A false flag shows only when it has just turned false, and in a crowd so does an enum's first value.
 * @param {View} view
 * @param {number} node
 * @returns {Badge[]}
 */
function badgesOf(view, node) {
  const { doc, at, shown, marks } = view;
  /** @type {Badge[]} */
  const badges = [];
  if (doc.states[at].down?.includes(node)) badges.push({ label: "down", style: "down" });
  if (marks.starving.includes(node)) badges.push({ label: "starves", style: "starves" });
  for (const { name } of marks.skipped.filter((action) => action.node === node).slice(0, MOST_SKIPPED))
    badges.push({ label: shorten(`never ${name}`, LONGEST_BADGE), style: "skipped" });
  doc.layers.forEach((layer, index) => {
    if (!shown.has(index) || !isBadges(layer)) return;
    const { text } = cellsOf(doc, at, index)[node];
    const changed = formerCell(view, index, node) !== undefined;
    const dull = (layer.form === "bool" && text === "false") || (isCrowd(doc) && text === layer.values?.[0]);
    if (text === "" || (dull && !changed)) return;
    const label = shorten(badgeLabel(layer, text), LONGEST_BADGE);
    badges.push({ label, tone: toneOf(doc, index, text), style: changed ? "changed" : undefined });
  });
  return badges;
}

/**
 * @param {Stage} stage
 * @param {number} node
 */
export function drawNode(stage, node) {
  const { doc, at } = stage.view;
  const { step, down } = doc.states[at];
  const { x, y, reach, halo } = stage.points[node];
  const role = doc.roles?.findIndex(({ nodes }) => nodes.includes(node)) ?? 0;
  /**
   * Every second role has square nodes.
   * @param {string} style
   * @param {number} radius
   */
  const outline = (style, radius) => {
    const box = { x, y, width: 2 * (radius + reach), height: 2 * radius };
    return svg("rect", { class: style, ...corners(box), rx: role % 2 === 0 ? radius : radius / 3 });
  };
  const lit = halo > 0;
  const acts = step?.node === node && step.rule !== undefined;
  const tone = badgesOf(stage.view, node).find((badge) => badge.tone)?.tone;
  return svg(
    "g",
    { class: classes("node", acts && "acts", lit && "lit", down?.includes(node) && "down"), "data-node": node },
    svg("title", {}, doc.nodes[node]),
    lit && outline("halo", stage.radius + halo),
    outline(classes("body", tone), stage.radius),
    svg("text", { x, y, class: "name" }, stage.names[node]),
    lit && drawAlert(stage, node),
  );
}

/**
 * The sign on a halo. It stands in a corner of the node's own box, which no label enters.
 * @param {Stage} stage
 * @param {number} node
 */
function drawAlert(stage, node) {
  const box = stage.boxOf(node);
  const radius = 0.5 * stage.unit;
  const x = box.x + box.width / 2 - radius;
  const y = box.y - box.height / 2 + radius;
  return svg("g", { class: "alert" }, svg("circle", { cx: x, cy: y, r: radius }), svg("text", { x, y }, "!"));
}

/**
 * Draws a node's badges as one stack.
 * @param {Stage} stage
 * @param {number} node
 */
export function drawBadges(stage, node) {
  const badges = badgesOf(stage.view, node);
  if (badges.length === 0) return { labels: [] };
  const { unit } = stage;
  const lineHeight = 1.3 * unit;
  const widths = badges.map(({ label }) => (0.85 * textWidth(label) + 0.6) * unit);
  const width = Math.max(...widths);
  const height = badges.length * lineHeight;
  const stack = stage.room.place(stage.placesAround(node, width, height, 0.25 * unit), width, height);
  if (!stack) {
    stage.omitted.push(`the values of ${stage.names[node]}`);
    return { labels: [] };
  }
  const labels = badges.map(({ label, tone, style }, i) => {
    const y = stack.y - height / 2 + (i + 0.5) * lineHeight;
    const box = { x: stack.x, y, width: widths[i], height: 1.15 * unit };
    return svg(
      "g",
      { class: classes("badge", tone, style) },
      svg("rect", { ...corners(box), rx: 0.25 * unit }),
      svg("text", { x: stack.x, y }, label),
    );
  });
  const near = stage.boxOf(node).width / 2 + 1.3 * unit;
  return { labels, leader: stage.leader(stack, stage.points[node], near) };
}
