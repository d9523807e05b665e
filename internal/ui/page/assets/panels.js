/** @import { Doc, Reason, Source, Step, View } from "./document.js" */
import { button, byId, classes, fill, html, titled } from "./dom.js";

const SOURCE_TOKENS = new RegExp(
  String.raw`(#.*|"(?:\\.|[^"\\\n])*")|(?<![\p{L}\p{N}_.])(input|action|receive|when|assume|from|send|to|if|then|else|for|in|let|choose|` +
  String.raw`invariant|reachable|step|on|liveness|leadsto|serializable|proof|given|forall|exists|and|or|not|implies)(?![\p{L}\p{N}_])`, "gu");

/** The failure that the page speaks of: the clicked claim's, or else the first of this step. @param {View} view */
function chosenFailure({ doc, at, claim }) {
  const broken = doc.states[at].broken?.filter((failure) => !failure.unknown) ?? [];
  if (claim !== undefined) return broken.find((failure) => failure.claim === claim);
  return doc.ending ? undefined : (broken.find((failure) => failure.since === at) ?? broken[0]);
}

/** The reason whose nodes and messages are lit in this state. @param {View} view */
export function reasonInView(view) {
  const { ending } = view.doc;
  return chosenFailure(view)?.reason ?? (ending?.reason.state === view.at ? ending.reason : undefined);
}

/** @param {Doc} doc @param {Step} step */
export function stepInWords(doc, step) {
  const node = doc.nodes[step.node];
  if (step.rule === undefined) return [`The network ${step.kind}s `, html("b", {}, `${step.in} to ${node}`)];
  return [`Node ${node}: `, html("b", {}, step.name), step.in && ` on ${step.in}`];
}

/** @param {View} view */
export function drawCaption({ doc, at }) {
  const { step } = doc.states[at];
  const looping = doc.loop !== undefined && at > doc.loop;
  const start = doc.ending?.kind === "induction" ? "A state that meets every hypothesis, and need not be reachable" : "The first state";
  const effects = step?.rule === undefined ? "" : (step.effects?.join("; ") ?? "changes nothing");
  fill(byId("caption"), [
    html("span", { class: "count" }, looping && "↻ ", String(at)),
    html("span", { class: "what" }, ...(step ? stepInWords(doc, step) : [start])),
    html("span", { class: classes("effects", step?.faults && "fails"), title: effects }, effects),
  ]);
}

/** A reason quotes the spec between backticks, unless a node's name has one too. @param {Doc} doc @param {Reason} reason */
function reasonLines(doc, reason) {
  if (doc.nodes.some((name) => name.includes("`"))) return reason.lines.map((line) => html("p", {}, line));
  return reason.lines.map((line) => html("p", {}, ...line.split(/(`[^`]*`)/).map((part, i) => (i % 2 ? html("code", {}, part.slice(1, -1)) : part))));
}

/** @param {View} view @param {(at: number) => void} go */
export function drawVerdict(view, go) {
  const { doc, at } = view;
  const failure = chosenFailure(view);
  const box = byId("verdict");
  /** @param {string} title @param {number} state @param {Reason | undefined} reason @param {string} [says] */
  const show = (title, state, reason, says) => fill(box, [
    html("h2", {}, title, state !== at && button({}, () => go(state), `Go to step ${state}`)),
    says && html("p", { class: "says" }, says),
    ...(reason ? reasonLines(doc, reason) : []),
  ]);
  box.hidden = !failure && !doc.ending;
  box.className = classes("card", (view.reason || failure) && "reached");
  document.body.classList.toggle("witness", !failure && doc.ending?.kind === "witness");
  if (failure) {
    const { reason } = doc.states[failure.since].broken?.find((first) => first.claim === failure.claim) ?? {};
    show(`✗ ${doc.claims[failure.claim].name} ${failure.since < at ? "is still" : "is"} false`, failure.since, reason);
  } else if (doc.ending) {
    const { kind, property: { name }, reason, says } = doc.ending;
    const titles = { counterexample: `✗ ${name} is violated`, witness: `✓ ${name} is reached`, induction: `✗ ${name} is not inductive` };
    show(titles[kind], reason.state, reason, says);
  }
}

/** @param {string} text */
function highlighted(text) {
  return text.split(SOURCE_TOKENS).map((part, i) => (part && i % 3 ? html(i % 3 === 1 ? "i" : "b", {}, part) : part));
}

/** Shows the clicked claim, or else the step's rule, or else the trace's property. @param {View} view */
export function drawSource({ doc, at, claim }) {
  const { step } = doc.states[at];
  /** @param {Source | undefined} source @param {string[]} [bindings] */
  const show = (source, bindings = []) => fill(byId("source"), source?.text ? [
    html("p", {}, html("span", {}, bindings.join(", ")), html("span", { class: "place" }, source.place)),
    html("pre", {}, ...highlighted(source.text)),
  ] : [html("p", { class: "place" }, step ? "No rule takes this step." : "Each step's rule appears here. Use ← and → to move.")]);
  if (claim !== undefined) show(doc.claims[claim]);
  else if (step) show(step.rule === undefined ? undefined : doc.rules[step.rule], step.bindings);
  else show(doc.ending?.property);
}

/** Draws the status of each invariant in this state, and of each step property on this step. @param {View} view @param {(claim: number) => void} pick */
export function drawClaims({ doc, at, claim: picked }, pick) {
  /** @param {string} title @param {string} kind */
  const group = (title, kind) => {
    const chips = doc.claims.flatMap((claim, index) => {
      if (claim.kind !== kind) return [];
      const failure = doc.states[at].broken?.find((other) => other.claim === index);
      let [status, sign, words] = failure ? ["false", "✗", "false here"] : ["true", "✓", "true here"];
      if (kind === "step" && at === 0) [status, sign, words] = ["unknown", "–", "about a step, and there is none yet"];
      if (claim.untracked) [status, sign, words] = ["unknown", "?", "not judged: it reads a ghost that the trace does not keep"];
      if (failure?.unknown) [status, sign, words] = ["unknown", "?", "not judged: it takes too much work"];
      const attributes = { id: `claim${index}`, class: `claim ${status}`, "aria-pressed": picked === index, title: `${claim.name} is ${words}` };
      return [button(attributes, () => pick(index), `${sign} ${claim.name}`)];
    });
    return titled(title, chips);
  };
  const focused = document.activeElement?.id;
  fill(byId("claims"), [...group("In this state", "invariant"), ...group("On this step", "step")]);
  if (focused?.startsWith("claim")) document.getElementById(focused)?.focus();
}
