import { Check, Copy, RefreshCw } from "lucide-react";
import { cloneElement, type ReactElement, type ReactNode, useId, useState } from "react";

interface FieldProps {
  label: string;
  hint?: ReactNode;
  children: ReactElement<{ id?: string; "aria-describedby"?: string }>;
}

export function Field({ label, hint, children }: FieldProps) {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, "aria-describedby": hint ? `${id}-hint` : undefined })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
    </div>
  );
}

interface ChoiceProps<Value extends string> {
  label: string;
  value: Value;
  /** Each value, with what it is called. */
  choices: readonly (readonly [Value, ReactNode])[];
  onChange: (value: Value) => void;
}

export const asChoices = <Value extends string>(values: readonly Value[]) =>
  values.map((value) => [value, value] as const);

export function Select<Value extends string>({
  label,
  value,
  choices,
  onChange,
  inline,
}: ChoiceProps<Value> & { inline?: boolean }) {
  const select = (
    <select
      aria-label={inline ? label : undefined}
      value={value}
      onChange={(event) => onChange(event.target.value as Value)}
    >
      {choices.map(([each, title]) => (
        <option key={each} value={each}>
          {title}
        </option>
      ))}
    </select>
  );
  return inline ? select : <Field label={label}>{select}</Field>;
}

export function Segments<Value extends string>({
  label,
  value,
  choices,
  onChange,
  look = "segments",
}: ChoiceProps<Value> & { look?: "segments" | "chips" }) {
  return (
    <fieldset className={look} aria-label={label}>
      {choices.map(([each, title]) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => onChange(each)}
        >
          {title}
        </button>
      ))}
    </fieldset>
  );
}

export function Toggle({
  label,
  checked,
  onChange,
}: {
  label: ReactNode;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="toggle">
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onChange(event.target.checked)}
      />
      {label}
    </label>
  );
}

export function CopyButton({ text }: { text: string }) {
  const [copied, setCopied] = useState<string>();
  // Browsers offer the clipboard only over HTTPS and on loopback.
  if (!isSecureContext) return null;
  return (
    <button
      type="button"
      className="button"
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(text))}
      onBlur={() => setCopied(undefined)}
    >
      {copied === text ? <Check /> : <Copy />} {copied === text ? "Copied" : "Copy"}
    </button>
  );
}

export function Refresh({
  label,
  busy,
  onClick,
}: {
  label: string;
  busy: boolean;
  onClick: () => unknown;
}) {
  return (
    <button type="button" className="button" disabled={busy} onClick={() => onClick()}>
      <RefreshCw className={busy ? "spin" : undefined} /> {label}
    </button>
  );
}
