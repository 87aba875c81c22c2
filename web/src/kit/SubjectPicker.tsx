import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { type KeyboardEvent, useId, useState } from "react";
import { queries } from "../api/client";
import { type Found, search } from "../api/reads";
import { Platform } from "./Marks";

interface Props {
  label: string;
  /** What it shows while nobody types. */
  value?: string;
  onPick: (found: Found) => void;
}

export function SubjectPicker({ label, value = "", onPick }: Props) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const isOpen = typed !== undefined;
  const wanted = search({ q: typed ?? "", limit: 8 });
  const found = useQuery({ ...wanted, enabled: isOpen });
  const results = found.data?.results ?? [];

  const pick = (chosen?: Found) => {
    if (!chosen) return;
    setTyped(undefined);
    onPick(chosen);
  };
  const type = (text: string) => {
    setTyped(text);
    setActive(0);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const move = { ArrowDown: 1, ArrowUp: results.length - 1 }[event.key];
    if (event.key === "Escape") setTyped(undefined);
    if (move === undefined && event.key !== "Enter") return;
    event.preventDefault();
    if (!isOpen) type("");
    else if (move !== undefined) setActive((active + move) % results.length || 0);
    // What shows may still be the answer to fewer letters.
    else
      void queries.fetchQuery(wanted).then(
        (now) => pick(now.results[active]),
        () => {},
      );
  };

  return (
    <div className="picker search">
      <Search />
      <input
        role="combobox"
        aria-label={label}
        aria-expanded={isOpen}
        aria-controls={id}
        aria-autocomplete="list"
        aria-activedescendant={isOpen && results[active] ? `${id}-${active}` : undefined}
        placeholder={value || "Search subjects, fields and tags"}
        spellCheck={false}
        value={typed ?? value}
        onFocus={() => type("")}
        onClick={() => isOpen || type("")}
        onBlur={() => setTyped(undefined)}
        onChange={(event) => type(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className="options" hidden={!isOpen}>
        <div id={id} role="listbox" aria-label="Matching schemas" hidden={results.length === 0}>
          {results.map((each, index) => (
            <div
              key={`${each.context}:${each.subject}`}
              id={`${id}-${index}`}
              role="option"
              tabIndex={-1}
              aria-selected={index === active}
              onMouseDown={(event) => {
                event.preventDefault();
                pick(each);
              }}
            >
              <span className="clip">
                {each.subject} <code className="muted">{each.fieldsFound[0]}</code>
              </span>
              <Platform name={each.platform} />
            </div>
          ))}
        </div>
        {results.length === 0 && (
          <p className="muted">
            {found.error?.message ?? (found.data ? "No schema matches." : "Searching…")}
          </p>
        )}
      </div>
    </div>
  );
}
