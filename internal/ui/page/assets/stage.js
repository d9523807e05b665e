/** @import { View } from "./document.js" */
/** @import { Curve, Point } from "./geometry.js" */
import { Room, arc, arrowParts, distance, heading, loop, moved, pathThrough, pointsAlong } from "./geometry.js";
import { arrowClass, arrowRank, cellsOf, formerCell, isArrows, isCrowd, toneOf } from "./layers.js";
import { byId, classes, fill, rem, shorten, svg, textWidth } from "./dom.js";
import { closest, placeNodes } from "./layout.js";

/** Past this many, a layer's arrows are left out and the stage says so. */
const MAX_ARROWS = 300;

/** Nothing is worse for a label to cover than a node. */
const NODE_WEIGHT = 12;

/** Stage draws one state: the topology, the nodes with their values, and the arrows. */
export class Stage {
  /** @param {View} view */
  constructor(view) {
    const { clientWidth: width, clientHeight: height } = byId("stage-box");
    const few = view.doc.nodes.length <= 4;
    const margin = { x: Math.min((few ? 8.5 : 5) * rem(), width / 5), y: Math.min((few ? 4.6 : 3.5) * rem(), height / 5) };
    this.view = view;
    const places = placeNodes(view.doc, width - 2 * margin.x, height - 2 * margin.y);
    this.names = view.doc.nodes.map((name) => shorten(name, 12));
    const widths = this.names.map((name) => Math.max(2.3, textWidth(name, 100) / 100 + 0.9));
    const watched = view.doc.layers.filter((layer, index) => view.shown.has(index) && layer.origin === "def" && !layer.global).length;
    const spacing = Math.max(4.6 + 1.1 * Math.min(watched, 2), 1.05 * Math.max(...widths));
    /** The size of the stage's text: larger for a few nodes, smaller for a crowd or when each node has more to show. */
    this.unit = Math.max(0.55 * rem(), Math.min((few ? 1.45 : 1.2) * rem(), closest(places) / spacing));
    this.radius = 1.15 * this.unit;
    /** A node is a circle, which a long name stretches by `reach` to each side. One that is lit has a `halo`. */
    this.points = places.map((p, node) => ({
      x: p.x + margin.x,
      y: p.y + margin.y,
      reach: (widths[node] * this.unit) / 2 - this.radius,
      halo: view.reason?.nodes.includes(node) ? 0.4 * this.unit : 0,
    }));
    this.room = new Room(width, height);
    for (const { x, y, reach, halo } of this.points) {
      const height = 2.4 * this.radius + 2 * halo;
      this.room.take({ x, y, width: height + 2 * reach, height }, NODE_WEIGHT);
    }
    /** @type {string[]} */
    this.omitted = [];
  }

  /** @param {(stage: Stage) => {routes: Element[], labels: Element[]}} drawMessages */
  draw(drawMessages) {
    const { doc, shown } = this.view;
    const edges = doc.edges.map(([a, b]) => svg("path", { class: "edge", d: pathThrough([this.points[a], this.points[b]]) }));
    const layers = [...shown].filter((index) => isArrows(doc.layers[index])).sort((a, b) => b - a);
    const arrows = layers.flatMap((index) => this.arrows(index));
    const { routes, labels } = drawMessages(this); // before the badges, since a message has fewer good places
    const nodes = doc.nodes.map((_, node) => this.node(node));
    const note = this.omitted.length > 0 && svg("text", { class: "note", x: 8, y: rem() }, `Not drawn: ${this.omitted.join(", ")}`);
    byId("stage").style.fontSize = `${this.unit}px`;
    fill(byId("stage"), [...edges, ...arrows, ...routes, ...nodes, ...labels, note]);
  }

  /** @param {number} a @param {number} b */
  adjacent(a, b) {
    return this.view.doc.edges.some(([u, v]) => (u === a && v === b) || (u === b && v === a));
  }

  /** The middle of the widest gap between a node's edges. @param {number} node */
  openSide(node) {
    const others = this.points.filter((_, other) => other !== node && (!this.view.doc.tree || this.adjacent(node, other)));
    const angles = others.map((other) => heading(this.points[node], other)).sort((a, b) => a - b);
    const gaps = angles.map((angle, i) => (angles[i + 1] ?? angles[0] + 2 * Math.PI) - angle);
    const widest = gaps.indexOf(Math.max(...gaps));
    return widest < 0 ? -Math.PI / 2 : angles[widest] + gaps[widest] / 2;
  }

  /** A curve between two nodes that keeps clear of the others and inside the stage. @param {number} from @param {number} to @param {number} bend */
  route(from, to, bend) {
    const [a, b] = [this.points[from], this.points[to]];
    const others = this.points.filter((p) => p !== a && p !== b);
    const { width, height } = this.room.whole;
    const blocked = (/** @type {Point} */ p) =>
      p.x < 0 || p.y < 0 || p.x > width || p.y > height || others.some((other) => distance(p, other) < 1.6 * this.radius);
    const curves = [0, 1.5, 3, -2, -4, 5].map((more) => arc(a, b, bend + more * this.unit));
    return curves.find((curve) => !Array.from({ length: 19 }, (_, i) => curve((i + 1) / 20)).some(blocked)) ?? curves[0];
  }

  /** Asks labels to keep off a line. @param {Point[]} points @param {number} weight */
  reserve(points, weight) {
    const size = 0.8 * this.unit;
    let last = points[0];
    for (const point of points) {
      if (distance(point, last) >= size) this.room.take({ ...(last = point), width: size, height: size }, weight);
    }
  }

  /**
   * Each layer has a bend of its own. The first graph takes the curve of a pointer that joins the same nodes, as a highlighter would.
   * @param {number} index @param {number} from @param {number} to
   * @returns {Curve}
   */
  curve(index, from, to) {
    const { doc, at, shown } = this.view;
    const rank = arrowRank(this.view, index);
    /** @param {number} layer @param {number} a @param {number} b */
    const joins = (layer, a, b) => doc.cells[doc.rows[doc.states[at].rows[layer]][a]].to?.includes(b);
    if (doc.layers[index].form === "graph" && rank === 0) {
      const pointer = [...shown].find((other) => doc.layers[other].origin !== "def" && joins(other, from, to));
      if (pointer !== undefined) return this.curve(pointer, from, to);
    }
    if (from === to) {
      const { x, y, reach, halo } = this.points[from];
      const side = this.openSide(from) + 1.3 * rank;
      return loop(moved({ x: x + reach * Math.cos(side), y }, side, halo), side, 0.75 * this.radius);
    }
    const straight = rank === 0 && !joins(index, to, from) && (!doc.tree || this.adjacent(from, to));
    const step = Math.max(0.6 * this.unit, 0.05 * distance(this.points[from], this.points[to]));
    return this.route(from, to, straight ? 0 : (1.2 + (rank % 4)) * step);
  }

  /** @param {number} index */
  arrows(index) {
    const { doc, at } = this.view;
    const { name, form } = doc.layers[index];
    const cells = cellsOf(doc, at, index);
    if (cells.flatMap((cell) => cell.to ?? []).length > MAX_ARROWS) {
      this.omitted.push(`the arrows of ${name}`);
      return [];
    }
    /** @param {number} from @param {number} to @param {string | false} change */
    const arrow = (from, to, change) => {
      const points = pointsAlong(this.curve(index, from, to), [this.points[from], this.points[to]], this.radius * 1.12);
      if (change !== "former") this.reserve(points, from === to || change ? 4 : 1.2);
      const size = (form === "graph" ? 1.4 : from === to ? 0.65 : change === "changed" ? 1.1 : 0.85) * this.unit;
      const title = svg("title", {}, `${name}: ${doc.nodes[from]} → ${doc.nodes[to]}${change === "former" ? " before this step" : ""}`);
      return svg("g", { class: classes(arrowClass(this.view, index), change, from === to && "own") }, title, ...arrowParts(points, size));
    };
    return cells.flatMap((cell, from) => {
      const before = form === "graph" ? undefined : formerCell(this.view, index, from);
      const gone = (before?.to ?? []).filter((to) => !cell.to?.includes(to));
      return [
        ...gone.map((to) => arrow(from, to, "former")),
        ...(cell.to ?? []).map((to) => arrow(from, to, before !== undefined && !before.to?.includes(to) && "changed")),
      ];
    });
  }

  /**
   * The values that stand beside a node. A false flag shows only when it has just turned false, and in a crowd so does
   * an enum's first value.
   * @param {number} node
   */
  badges(node) {
    const { doc, at, shown } = this.view;
    return doc.layers.flatMap((layer, index) => {
      if (!shown.has(index) || isArrows(layer) || layer.global) return [];
      const { text } = cellsOf(doc, at, index)[node];
      const changed = formerCell(this.view, index, node) !== undefined;
      const name = layer.name.replace(/\(.*/, "");
      const off = layer.form === "bool" && text === "false";
      if (!changed && (off || (isCrowd(doc) && text === layer.values?.[0]))) return [];
      const label = off ? `not ${name}` : text === "true" ? name : layer.values?.includes(text) ? text : `${name} ${text}`;
      return [{ label: shorten(label, 22), tone: toneOf(doc, index, text), changed }];
    });
  }

  /** @param {number} node */
  node(node) {
    const { doc, at } = this.view;
    const { radius } = this;
    const { x, y, reach, halo } = this.points[node];
    const step = doc.states[at].step;
    const acts = step?.node === node && step.rule !== undefined;
    const lit = halo > 0;
    const badges = this.badges(node);
    const width = 2 * (radius + reach);
    /** @param {string} kind @param {number} grown */
    const outline = (kind, grown) => svg("rect", {
      class: kind, x: x - width / 2 - grown, y: y - radius - grown,
      width: width + 2 * grown, height: 2 * (radius + grown), rx: radius + grown,
    });
    return svg("g", { class: classes("node", acts && "acts", lit && "lit"), "data-node": node },
      svg("title", {}, doc.nodes[node]),
      lit && outline("halo", halo),
      outline(classes("body", badges.find((badge) => badge.tone)?.tone), 0),
      svg("text", { x, y, class: "name" }, this.names[node]),
      lit && this.alert(node),
      ...this.drawBadges(node, badges, width));
  }

  /** The sign on a halo, where it hides no arrow. @param {number} node */
  alert(node) {
    const { reach, halo, ...centre } = this.points[node];
    const size = 1.1 * this.unit;
    const places = Array.from({ length: 12 }, (_, i) => ((i - 2) * Math.PI) / 6).map((side) =>
      moved({ x: centre.x + reach * Math.sign(Math.round(4 * Math.cos(side))), y: centre.y }, side, this.radius + halo + 0.1 * size));
    const { x, y } = this.room.place(places, size, size, NODE_WEIGHT);
    return svg("g", { class: "alert" }, svg("circle", { cx: x, cy: y, r: size / 2 }), svg("text", { x, y }, "!"));
  }

  /** @param {number} node @param {ReturnType<Stage["badges"]>} badges @param {number} nodeWidth */
  drawBadges(node, badges, nodeWidth) {
    if (badges.length === 0) return [];
    const { unit, radius } = this;
    const line = 1.2 * unit;
    const widths = badges.map((badge) => textWidth(badge.label, 0.85 * unit) + 0.6 * unit);
    const [width, height] = [Math.max(...widths), badges.length * line];
    const gaps = this.view.reason?.nodes.includes(node) ? [0.9, 1.8] : [0.4, 1.2];
    const places = gaps.flatMap((gap) => [0, 1, -1, 2, -2, 3, -3, 4].map((turn) => {
      const side = moved({ x: 0, y: 0 }, (Math.round(this.openSide(node) / (Math.PI / 4)) + turn) * (Math.PI / 4), 1);
      return {
        x: this.points[node].x + side.x * (nodeWidth / 2 + gap * unit) + (Math.round(side.x) * width) / 2,
        y: this.points[node].y + side.y * (radius + gap * unit) + (Math.round(side.y) * height) / 2,
      };
    }));
    const box = this.room.place(places, width, height);
    return badges.map(({ label, tone, changed }, i) => {
      const y = box.y - height / 2 + (i + 0.5) * line;
      return svg("g", { class: classes("badge", tone, changed && "changed") },
        svg("rect", { x: box.x - widths[i] / 2, y: y - 0.56 * unit, width: widths[i], height: 1.12 * unit, rx: 0.25 * unit }),
        svg("text", { x: box.x, y }, label));
    });
  }
}
