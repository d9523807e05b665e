// The explorer's side of the conversation with internal/ui/server.
/** @import { Doc } from "viewer/document.js" */
import { byId } from "viewer/dom.js";

/**
 * @typedef {object} Status
 * @property {string} server It differs from one run of the server to the next.
 * @property {number} revision It changes with the execution and with the spec.
 * @property {string} problem The errors in the spec as it is now, if it has any.
 */

/**
 * @typedef {object} Contents
 * @property {Doc} doc
 * @property {number} at The state to show.
 * @property {boolean} canUndo
 * @property {boolean} reloaded The last change was that of the spec's file.
 * @property {string} notice
 * @property {Choice[]} choices
 */

/** @typedef {Status & Contents} Snapshot The whole session. */

/** @typedef {{label: string, options: string[], chosen: number}} Choice A value of the first state that the spec leaves open. */

const CONFLICT = 409;

/** The server has moved on since the page last heard from it. */
export class Behind extends Error {}

/** The server does not answer. */
export class Away extends Error {}

/**
 * Sends a request, and throws unless it is granted.
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Away();
  });
  if (response.status === CONFLICT) throw new Behind();
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} path
 * @param {RequestInit} [options]
 */
export async function requestJSON(path, options) {
  return (await request(path, options)).json();
}

/** @param {string} message */
export function notify(message) {
  byId("notice").textContent = message.charAt(0).toUpperCase() + message.slice(1).trimEnd();
}
