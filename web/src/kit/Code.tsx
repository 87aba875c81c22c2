import { lazy, Suspense } from "react";
import type { EditorProps } from "./Editor";
import { Loading } from "./States";

const Editor = lazy(() => import("./Editor"));

/** Highlighted text, which can be edited if there is an `onChange`. */
export function Code(props: EditorProps) {
  return (
    <Suspense fallback={<Loading />}>
      <Editor {...props} />
    </Suspense>
  );
}

/** A unified diff. */
export function Diff({ text }: { text: string }) {
  const kinds: Record<string, string> = { "+": "tone-good", "-": "tone-bad", "@": "muted" };
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <pre className="diff" tabIndex={0}>
      {text
        .trimEnd()
        .split("\n")
        .map((line, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: lines repeat, and never move
          <span key={index} className={kinds[line.charAt(0)]}>{`${line}\n`}</span>
        ))}
    </pre>
  );
}
