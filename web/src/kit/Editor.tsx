import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import {
  bracketMatching,
  HighlightStyle,
  indentOnInput,
  StreamLanguage,
  syntaxHighlighting,
} from "@codemirror/language";
import { protobuf } from "@codemirror/legacy-modes/mode/protobuf";
import { python } from "@codemirror/legacy-modes/mode/python";
import { pgSQL } from "@codemirror/legacy-modes/mode/sql";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { tags } from "@lezer/highlight";
import { useEffect, useEffectEvent, useRef, useState } from "react";

export interface EditorProps {
  label: string;
  text: string;
  /** As the API names formats. JSON is recognised without it. */
  format?: string;
  hint?: string;
  problem?: { line: number; message: string };
  onChange?: (text: string) => void;
}

const sql = StreamLanguage.define(pgSQL);
const asYaml = StreamLanguage.define(yaml);
const LANGUAGES: Record<string, Extension> = {
  json: json(),
  sql,
  "spark-sql": sql,
  odcs: asYaml,
  openapi: asYaml,
  protobuf: StreamLanguage.define(protobuf),
  pyspark: StreamLanguage.define(python),
};

const colours = HighlightStyle.define([
  { tag: [tags.propertyName, tags.atom, tags.typeName], color: "var(--info)" },
  { tag: [tags.keyword, tags.bool, tags.null], color: "var(--pii)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: tags.number, color: "var(--warn)" },
  { tag: tags.comment, color: "var(--muted)" },
]);

const look = EditorView.theme({
  "&": { height: "100%", maxHeight: "inherit", minHeight: "inherit", fontSize: "12.5px" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": {
    fontFamily: "var(--mono)",
    lineHeight: "1.65",
    flex: "1",
    overflow: "auto",
    fontVariantLigatures: "none",
  },
  ".cm-content": { padding: "10px 0", caretColor: "var(--text)" },
  ".cm-gutters": { background: "var(--surface)", color: "var(--muted)", border: "none" },
  ".cm-lineNumbers .cm-gutterElement": { padding: "0 12px 0 16px" },
  ".cm-placeholder": { color: "var(--muted)" },
  ".cm-tooltip": { background: "var(--surface)", border: "1px solid var(--line)" },
  // The library's own underline is a data: URL, which the Content-Security-Policy refuses.
  ".cm-lintRange-error": { backgroundImage: "none", textDecoration: "underline wavy var(--bad)" },
});

const language = new Compartment();

export default function Editor({
  label,
  text,
  format = "",
  hint = "",
  problem,
  onChange,
}: EditorProps) {
  const host = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const report = useEffectEvent((edited: string) => edited !== text && onChange?.(edited));
  const isEditable = onChange !== undefined;
  const kind = /^\s*[[{]/.test(text) ? "json" : format.toLowerCase();

  useEffect(() => {
    if (!host.current) return;
    // In a shadow root CodeMirror adopts its style sheets, and so needs no inline <style>.
    const root = host.current.shadowRoot ?? host.current.attachShadow({ mode: "open" });
    const made = new EditorView({
      root,
      parent: root,
      extensions: [
        look,
        lineNumbers(),
        syntaxHighlighting(colours),
        language.of([]),
        EditorState.readOnly.of(!isEditable),
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        isEditable ? [history(), bracketMatching(), indentOnInput(), placeholder(hint)] : [],
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.updateListener.of(
          (update) => update.docChanged && report(update.state.doc.toString()),
        ),
      ],
    });
    setView(made);
    return () => made.destroy();
  }, [label, hint, isEditable]);

  useEffect(() => {
    if (!view || view.state.doc.toString() === text) return;
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
  }, [view, text]);

  useEffect(
    () => view?.dispatch({ effects: language.reconfigure(LANGUAGES[kind] ?? []) }),
    [view, kind],
  );

  const { line, message } = problem ?? {};
  useEffect(() => {
    if (!view) return;
    const { doc } = view.state;
    const place = line && message ? [{ ...doc.line(Math.min(line, doc.lines)), message }] : [];
    const marks = place.map(({ from, to, message }) => ({
      from,
      to,
      message,
      severity: "error" as const,
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, line, message]);

  return <div ref={host} className={isEditable ? "code editable" : "code"} />;
}
