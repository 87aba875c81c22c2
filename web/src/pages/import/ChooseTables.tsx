import { useQuery } from "@tanstack/react-query";
import { ChevronDown, ChevronRight } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { api, unwrap } from "../../api/client";
import { Card } from "../../kit/Layout";
import { Failure } from "../../kit/States";
import { count } from "../../kit/words";

const STEP = 200;
// Catalog, schema and table.
const DEEPEST = 2;

interface Choice {
  source: string;
  chosen: string[];
  choose: (paths: string[]) => void;
}

interface Place {
  path: string;
  depth: number;
  /** Something above it is chosen. */
  isCovered: boolean;
}

function Branch({
  choice,
  name,
  path,
  depth,
  isCovered,
}: Place & { choice: Choice; name: string }) {
  const isBelow = (other: string) => other.startsWith(`${path}.`);
  const hasChosenBelow = choice.chosen.some(isBelow);
  const [isOpen, setOpen] = useState(hasChosenBelow);
  const isChosen = isCovered || choice.chosen.includes(path);
  const others = choice.chosen.filter((other) => other !== path && !isBelow(other));
  return (
    <li>
      <div className="tree-name">
        {depth < DEEPEST && (
          <button
            type="button"
            className="icon-button"
            aria-label={`Open ${path}`}
            aria-expanded={isOpen}
            onClick={() => setOpen(!isOpen)}
          >
            {isOpen ? <ChevronDown /> : <ChevronRight />}
          </button>
        )}
        <label className="toggle">
          <input
            type="checkbox"
            aria-label={path}
            checked={isChosen}
            disabled={isCovered}
            ref={(box) => {
              if (box) box.indeterminate = hasChosenBelow;
            }}
            onChange={() => choice.choose(isChosen ? others : [...others, path])}
          />
          {name}
        </label>
      </div>
      {isOpen && <Level choice={choice} path={path} depth={depth + 1} isCovered={isChosen} />}
    </li>
  );
}

function Level({ choice, path, depth, isCovered }: Place & { choice: Choice }) {
  const [shown, setShown] = useState(STEP);
  const params = { path: { name: choice.source }, query: { parent: path || undefined } };
  const level = useQuery({
    queryKey: ["children", params],
    queryFn: () => unwrap(api.GET("/sources/{name}/children", { params })),
  });
  if (level.error) return <Failure error={level.error} retry={level.refetch} />;
  const children = level.data?.children;
  return (
    <ul className="catalog">
      {!children && (
        <li className="muted" aria-busy="true">
          Reading…
        </li>
      )}
      {children?.length === 0 && (
        <li className="muted">
          {path ? "Nothing is below it." : "This source is imported whole."}
        </li>
      )}
      {children?.slice(0, shown).map((child) => (
        <Branch key={child.path} choice={choice} {...child} depth={depth} isCovered={isCovered} />
      ))}
      {children && children.length > shown && (
        <li>
          <button type="button" className="more" onClick={() => setShown(shown + STEP)}>
            Show more ({count(children.length - shown)} left)
          </button>
        </li>
      )}
    </ul>
  );
}

export function ChooseTables({
  source,
  initial,
  onChosen,
}: {
  source: string;
  initial: string[];
  onChosen: (paths: string[]) => void;
}) {
  const [chosen, choose] = useState(initial);
  return (
    <Card
      title={`Choose from ${source}`}
      lead="Tick catalogs, schemas or single tables."
      actions={
        <>
          <Link className="button" to="/import">
            Back
          </Link>
          <button type="button" className="button primary" onClick={() => onChosen(chosen)}>
            {chosen.length > 0 ? `Preview ${count(chosen.length)} chosen` : "Preview everything"}
          </button>
        </>
      }
    >
      <Level choice={{ source, chosen, choose }} path="" depth={0} isCovered={false} />
    </Card>
  );
}
