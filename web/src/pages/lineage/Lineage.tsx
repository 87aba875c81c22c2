import { useQuery } from "@tanstack/react-query";
import { Waypoints } from "lucide-react";
import { useMemo } from "react";
import { Link, useSearchParams } from "react-router";
import { api, type Schemas, unwrap } from "../../api/client";
import { link, referenceText } from "../../api/references";
import { asChoices, Select, Toggle } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card, Page } from "../../kit/Layout";
import { Empty, Loaded, Notice } from "../../kit/States";
import { SubjectPicker } from "../../kit/SubjectPicker";
import { Canvas } from "./Canvas";
import type { Direction } from "./fold";
import { KINDS } from "./kinds";
import { Selection } from "./Selection";
import { lineage, useGraph } from "./useGraph";

function expansionsIn(query: string): [string, Direction][] {
  return [...new URLSearchParams(query)].flatMap(([key, id]) =>
    key === "upstream" || key === "downstream" ? [[id, key] as [string, Direction]] : [],
  );
}

function Explorer({ start, subject }: { start: Schemas["GraphView"]; subject: string }) {
  const [state, update] = useUrlState();
  const [parameters, setParameters] = useSearchParams();
  const query = parameters.toString();
  const graph = useGraph(
    start,
    useMemo(() => expansionsIn(query), [query]),
  );
  const selected =
    state.selected && graph.places.has(state.selected) ? state.selected : graph.roots[0];
  const place = graph.places.get(selected ?? "");

  const asked =
    selected === graph.roots[0]
      ? { subject, field: state.field }
      : { node: place?.schema?.id ?? selected };
  const impact = useQuery({
    queryKey: ["impact", asked],
    queryFn: () =>
      unwrap(api.GET("/graph/downstream", { params: { query: { ...asked, limit: 5000 } } })),
    enabled: Boolean(state.impact),
  });
  const reached = state.impact ? impact.data?.impacted : undefined;

  return (
    <>
      {graph.isTruncated && (
        <Notice tone="info">
          Some nodes have more neighbours than were fetched. Start from one that is nearer to what
          you seek.
        </Notice>
      )}
      <div className="card lineage" aria-busy={graph.isBusy}>
        <Canvas
          graph={graph}
          selected={selected}
          impact={reached && new Map(reached.map((each) => [graph.placeOf(each.id), each.certain]))}
          onSelect={(id) => update({ selected: id })}
          onExpand={(id, direction) => setParameters([...parameters, [direction, id]])}
        />
      </div>
      {place && (
        <Selection
          place={place}
          isRoot={selected === graph.roots[0]}
          impact={state.impact ? impact : undefined}
        />
      )}
    </>
  );
}

function Starts() {
  const query = { label: "KafkaTopic", limit: 24 } as const;
  const topics = useQuery({
    queryKey: ["nodes", query],
    queryFn: () => unwrap(api.GET("/graph/nodes", { params: { query } })),
  });
  const { icon: Icon, colour } = KINDS.KafkaTopic;
  return (
    <Card title="Where to start" lead="Search for any schema above, or take a topic.">
      <Loaded query={topics}>
        {({ nodes }) =>
          nodes.length === 0 ? (
            <Empty icon={Waypoints} title="No topics yet">
              Lineage comes from imports, declared flows, OpenLineage events and governed writes.
            </Empty>
          ) : (
            <div className="starts">
              {nodes.map(({ id, name }) => (
                <Link key={id} className="card" to={link("/lineage", { subject: id })}>
                  <span className="kind" style={{ color: colour }}>
                    <Icon />
                  </span>
                  <strong className="clip">{name}</strong>
                </Link>
              ))}
            </div>
          )
        }
      </Loaded>
    </Card>
  );
}

export default function Lineage() {
  const [{ subject = "", field, impact }, update] = useUrlState();
  const [, go] = useSearchParams();
  const enabled = subject !== "";
  const start = useQuery({
    ...lineage({ subject, field, depth: field ? undefined : 6, limit: 500 }),
    enabled,
  });
  const { data: root } = useQuery({
    queryKey: ["node", subject],
    queryFn: () => unwrap(api.GET("/graph/node", { params: { query: { id: subject } } })),
    enabled,
  });
  const fields = [...new Set(root?.fields.map((each) => each.name))];

  return (
    <Page
      fill={enabled}
      title="Lineage"
      lead="Where data comes from, where it goes, and what a change would reach."
    >
      <div className="row wrap">
        <SubjectPicker
          label="Start from"
          value={root?.name ?? subject}
          onPick={(found) => go({ subject: referenceText({ ...found, version: undefined }) })}
        />
        {enabled && (
          <>
            <Select
              inline
              label="Follow a field"
              value={field ?? ""}
              choices={[["", "All fields"], ...asChoices(fields)]}
              onChange={(name) =>
                go({ subject, ...(name && { field: name }), ...(impact && { impact }) })
              }
            />
            <Toggle
              label="Highlight impact"
              checked={Boolean(impact)}
              onChange={(on) => update({ impact: on ? "true" : "" })}
            />
          </>
        )}
      </div>
      {enabled ? (
        <Loaded query={start} what="Following the data">
          {(view) => <Explorer key={`${subject} ${field}`} start={view} subject={subject} />}
        </Loaded>
      ) : (
        <Starts />
      )}
    </Page>
  );
}
