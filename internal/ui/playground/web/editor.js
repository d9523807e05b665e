/** @import { Diagnosis } from "./checker.js" */
import { EditorView, drawSelection, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { HighlightStyle, StreamLanguage, bracketMatching, syntaxHighlighting } from "@codemirror/language";
import { TOKEN, kindOfToken } from "viewer/words.js";
import { button, byId, fill, html } from "viewer/dom.js";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { lintGutter, linter } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const LINT_DELAY_MILLISECONDS = 250;

const NEXT_TOKEN = new RegExp(`^(?:${TOKEN.source})`, "u");

const language = StreamLanguage.define({
  token(stream) {
    stream.match(NEXT_TOKEN);
    return kindOfToken(stream.current()) ?? null;
  },
  languageData: { commentTokens: { line: "#" } },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, color: "var(--accent)", fontWeight: "700" },
  { tag: tags.comment, color: "var(--muted)" },
  { tag: tags.string, color: "var(--good)" },
]);

const theme = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { fontFamily: "var(--mono)" },
  ".cm-cursor": { borderLeftColor: "var(--ink)" },
  ".cm-gutters": { background: "var(--page)", color: "var(--muted)", border: "0" },
  ".cm-tooltip": { background: "var(--card)", maxWidth: "min(36rem, 90vw)" },
  ".cm-selectionBackground, &.cm-focused > .cm-scroller > .cm-selectionLayer .cm-selectionBackground": {
    background: "var(--now)",
  },
});

/** Editor holds the spec's text. It underlines the errors, and lists them too, since a phone cannot hover. */
export class Editor {
  /**
   * @param {object} hooks
   * @param {(text: string) => Promise<Diagnosis["problems"]>} hooks.diagnose
   * @param {() => void} hooks.onEdit
   * @param {() => void} hooks.onSubmit
   */
  constructor({ diagnose, onEdit, onSubmit }) {
    const submit = () => {
      onSubmit();
      return true;
    };
    this.extensions = [
      lineNumbers(),
      lintGutter(),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      bracketMatching(),
      language,
      syntaxHighlighting(colours),
      theme,
      keymap.of([{ key: "Mod-Enter", run: submit }, ...defaultKeymap, ...historyKeymap, indentWithTab]),
      linter(() => this.lint(diagnose), { delay: LINT_DELAY_MILLISECONDS }),
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": "The spec's text" }),
      EditorView.updateListener.of((update) => update.docChanged && onEdit()),
    ];
    this.view = new EditorView({ parent: byId("editor") });
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /**
   * Starts on another text, which counts as no edit.
   * @param {string} text
   */
  load(text) {
    this.view.setState(EditorState.create({ doc: text, extensions: this.extensions }));
    this.view.scrollDOM.scrollTo(0, 0);
    fill(byId("problems"), []);
  }

  /** @param {(text: string) => Promise<Diagnosis["problems"]>} diagnose */
  async lint(diagnose) {
    const { doc } = this.view.state;
    const problems = await diagnose(doc.toString());
    if (doc !== this.view.state.doc) return [];
    const items = problems.map(({ from, message }) =>
      html(
        "li",
        {},
        button({}, () => this.goTo(from), `Line ${doc.lineAt(from).number}: ${message}`),
      ),
    );
    fill(byId("problems"), items);
    return problems.map((problem) => ({ ...problem, severity: /** @type {const} */ ("error") }));
  }

  /** @param {number} offset */
  goTo(offset) {
    this.view.dispatch({ selection: { anchor: Math.min(offset, this.view.state.doc.length) }, scrollIntoView: true });
    this.view.focus();
  }
}
