// The form that chooses among a spec's initial states.
/** @import { Choice } from "explorer/connection.js" */
import { byId, fill, html } from "viewer/dom.js";

/** @param {Choice[]} choices */
export function drawChoices(choices) {
  byId("start").hidden = choices.length === 0;
  const rows = choices.map(({ label, options, chosen }) => {
    const items = options.map((option, i) => html("option", { selected: i === chosen ? "" : undefined }, option));
    return html("label", {}, label, html("select", {}, ...items));
  });
  fill(byId("start-choices"), rows);
}

/** @param {(picks: number[]) => void} start It gets the option of each choice. */
export function onStart(start) {
  byId("start-form").addEventListener("submit", (event) => {
    event.preventDefault();
    start([...byId("start-choices").querySelectorAll("select")].map((select) => select.selectedIndex));
  });
}
