// The plan of the stage: its size, the size of its text, and the places of the nodes. It is the same at every step.
/** @import { View } from "viewer/document.js" */
/** @import { Point } from "viewer/geometry.js" */
import { clamp, rem, shorten, textWidth } from "viewer/dom.js";
import { closest, placeNodes } from "viewer/layout.js";
import { busiestTraffic } from "viewer/traffic.js";
import { isBadges } from "viewer/layers.js";

/**
 * @typedef {object} Plan Lengths are in pixels.
 * @property {number} width It is more than that of the stage's box if the nodes need more, and so is the height.
 * @property {number} height
 * @property {number} unit The size of the text.
 * @property {number} radius Of a node.
 * @property {string[]} names
 * @property {(Point & {reach: number})[]} places A node is a circle, which a long name stretches by `reach` each way.
 */

const SMALLEST_UNIT = 13.5;
const LONGEST_NAME = 12;

// These are in units.
const RADIUS = 1.15;
const NODE_AREA = 9;
const LABEL_HEIGHT = 1.4;
const NODE_SPACING = 5.2;

/** Labels find good places while they cover no more than this share of the stage. */
const FULLEST = 0.2;

/**
 * @param {View} view
 * @param {number} boxWidth
 * @param {number} boxHeight
 * @returns {Plan}
 */
export function planStage({ doc, shown }, boxWidth, boxHeight) {
  const few = doc.nodes.length <= 4;
  const names = doc.nodes.map((name) => shorten(name, LONGEST_NAME));
  const nodeWidths = names.map((name) => Math.max(2 * RADIUS, textWidth(name) + 0.9));
  const spacing = Math.max(NODE_SPACING, Math.max(...nodeWidths) + 2);

  const badges = doc.layers.filter((layer, index) => shown.has(index) && isBadges(layer)).length;
  const nodesArea = doc.nodes.length * (1 + badges / 3) * NODE_AREA;
  const areaNeeded = (busiestTraffic(doc) * LABEL_HEIGHT + nodesArea) / FULLEST;

  const marginX = Math.min((few ? 8.5 : 5) * rem(), boxWidth / 5);
  const marginY = Math.min((few ? 4.6 : 3.5) * rem(), boxHeight / 5);
  const inBox = placeNodes(doc, boxWidth - 2 * marginX, boxHeight - 2 * marginY);
  const fitting = Math.min(closest(inBox) / spacing, Math.sqrt((boxWidth * boxHeight) / areaNeeded));
  const unit = clamp(fitting, SMALLEST_UNIT, (few ? 1.45 : 1.2) * rem());

  // Text that is too small to read helps nobody, so a crowd makes the stage larger than its box. A slight squeeze is
  // better than scroll bars.
  const squeeze = unit / fitting;
  const growth = squeeze > 1.3 ? squeeze : 1;
  const places = inBox.map(({ x, y }, node) => ({
    x: marginX + growth * x,
    y: marginY + growth * y,
    reach: (nodeWidths[node] / 2 - RADIUS) * unit,
  }));
  return {
    width: 2 * marginX + growth * (boxWidth - 2 * marginX),
    height: 2 * marginY + growth * (boxHeight - 2 * marginY),
    unit,
    radius: RADIUS * unit,
    names,
    places,
  };
}
