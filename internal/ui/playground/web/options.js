// The form that chooses the instances and the properties.
/** @import { Options } from "./checker.js" */
import { byId, fill, html } from "viewer/dom.js";

function fields() {
  return /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...byId("options").querySelectorAll("[name]")]);
}

/** @returns {Options} Those that are not left at their defaults. */
export function readOptions() {
  return Object.fromEntries(
    fields()
      .map(({ name, value }) => [name, value.trim()])
      .filter(([, value]) => value !== ""),
  );
}

/**
 * An option that is set is never left folded away.
 * @param {Options} options
 */
export function showOptions(options) {
  for (const field of fields()) {
    field.value = typeof options[field.name] === "string" ? options[field.name] : "";
    if (field.value !== "") field.closest("details")?.setAttribute("open", "");
  }
}

/** @param {string[]} names */
export function suggestProperties(names) {
  fill(
    byId("properties"),
    names.map((value) => html("option", { value })),
  );
}
