import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import { Link } from "react-router";
import { api, type Schemas, unwrap } from "../../api/client";
import { link } from "../../api/references";
import { Ranking } from "../../kit/Charts";
import { Card, Stat } from "../../kit/Layout";
import { Badge, None } from "../../kit/Marks";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, plural } from "../../kit/words";
import type { Analytics } from "./analytics";

function Spot({ node }: { node: Schemas["GraphBrief"] }) {
  const to = link("/lineage", { subject: node.holder ?? node.id, field: node.holder && node.name });
  return (
    <>
      <Link className="name" to={to}>
        {node.holderName ?? node.name}
      </Link>{" "}
      {node.holder && <code className="muted">{node.name}</code>}
    </>
  );
}

const ranks = (flows: Analytics["producers"], colour: string) =>
  flows.map(({ name, datasets }) => ({
    key: name,
    name: (
      <Link className="name" to={link("/lineage", { subject: name })}>
        {name}
      </Link>
    ),
    value: datasets,
    colour,
  }));

export function Flows({ analytics }: { analytics: Analytics }) {
  const summary = useQuery({
    queryKey: ["graph"],
    queryFn: () => unwrap(api.GET("/graph/summary")),
  });
  const pii = useQuery({
    queryKey: ["graph", "pii"],
    queryFn: () => unwrap(api.GET("/graph/pii")),
  });
  return (
    <>
      <Loaded query={summary}>
        {({ nodes, driftingLinks, pii: { untokenized = 0, schemas = 0 } }) => (
          <div className="stats">
            <Stat label="Topics" value={count(nodes.KafkaTopic ?? 0)} note="In the graph" />
            <Stat label="Tables" value={count(nodes.Table ?? 0)} note="In the graph" />
            <Stat
              label="Jobs and applications"
              value={count(analytics.totals.flows)}
              note="Declared or observed"
            />
            <Stat
              label="Personal data in the clear"
              value={count(untokenized)}
              tone={untokenized ? "warn" : "good"}
              note={`Flows, among ${plural(schemas, "schema")}`}
            />
            <Stat
              to="/drift"
              label="Links that drift"
              value={count(driftingLinks)}
              tone={driftingLinks ? "warn" : "good"}
              note="Meant to have one shape"
            />
          </div>
        )}
      </Loaded>
      <div className="columns">
        <Card title="Top producers" lead="By the datasets that they write">
          <Ranking
            empty="No producer is known"
            ranks={ranks(analytics.producers, "var(--series-1)")}
          />
        </Card>
        <Card title="Top consumers" lead="By the datasets that they read">
          <Ranking
            empty="No consumer is known"
            ranks={ranks(analytics.consumers, "var(--series-5)")}
          />
        </Card>
      </div>
      <Card
        flush
        title="Where personal data flows"
        lead="Untokenized, or to a field that nobody has tagged"
      >
        <Loaded query={pii}>
          {({ exposures }) => (
            <Table
              label="Exposures"
              rows={exposures}
              step={12}
              empty={<Empty icon={ShieldCheck} title="No such flow is known" />}
              columns={[
                { title: "From", cell: (each) => <Spot node={each.origin} /> },
                { title: "To", cell: (each) => <Spot node={each} /> },
                { title: "Owner", cell: (each) => each.owner ?? <None /> },
                {
                  title: "Risk",
                  cell: (each) => (
                    <span className="row">
                      {each.untokenized && <Badge tone="warn">In the clear</Badge>}
                      {each.untagged && <Badge tone="pii">Untagged</Badge>}
                    </span>
                  ),
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </>
  );
}
