// How the text of a spec is coloured.

const KEYWORDS = new Set(
  `action after allow always and assert assume bound capacity channel choose const cost count crashes def discard drop
  duplicating else emit enum event eventually exists expect extends fairness fifo for forall from ghost given global if
  implements implies in init initially input invariant leadsto let liveness lossy message network not on or proc proof
  protocol reachable receive record restart return role send serializable sizes step sum temporal then to topology type
  unordered until var volatile when`.split(/\s+/),
);

/** A comment, a text in quotes, a name with the dot before it if it has one, or any other character. */
export const TOKEN = /#.*|"(?:\\.|[^"\\\n])*"|\.?[\p{L}\p{N}_]+|[^]/gu;

/** @param {string} token */
export function kindOfToken(token) {
  if (token.startsWith("#")) return "comment";
  if (token.startsWith('"')) return "string";
  return KEYWORDS.has(token) ? "keyword" : undefined;
}
