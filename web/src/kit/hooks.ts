import { useEffect, useState } from "react";
import { useSearchParams } from "react-router";

type Changes = Record<string, string | undefined>;

/** A view's state, kept in its URL so that it can be shared. An empty value is left out. */
export function useUrlState() {
  const [parameters, setParameters] = useSearchParams();
  const update = (changes: Changes, options = { replace: true }) => {
    const next = new URLSearchParams(location.search);
    for (const [key, value] of Object.entries(changes)) {
      if (value) next.set(key, value);
      else next.delete(key);
    }
    setParameters(next, options);
  };
  return [Object.fromEntries(parameters) as Changes, update] as const;
}

/** The value, once it has stood still for a while. */
export function useSettled(value: string, milliseconds: number): string {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/** `value` if it is one of `choices`, and else the first. A URL can hold anything. */
export function oneOf<Choice extends string>(
  choices: readonly [Choice, ...Choice[]],
  value?: string,
) {
  return choices.find((choice) => choice === value) ?? choices[0];
}
