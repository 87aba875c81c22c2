import type { UseQueryResult } from "@tanstack/react-query";
import { Link } from "react-router";
import type { Reply } from "../../api/client";
import { link, parseReference, schemaLink } from "../../api/references";
import { Card } from "../../kit/Layout";
import { Badge, None } from "../../kit/Marks";
import { Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { plural } from "../../kit/words";
import type { Place } from "./fold";
import { KINDS } from "./kinds";

type Impact = Reply<"graphDownstream">;

/** Without what only joins the others: fields, schemas, regions, and jobs that nobody has named. */
const consumersOf = ({ impacted }: Impact, own: string) =>
  impacted.filter(
    ({ id, label, name }) =>
      id !== own &&
      !["Field", "Schema", "Region"].includes(label) &&
      !(label === "Transformation" && name.startsWith("into ")),
  );

export function Selection({
  place: { node, schema },
  isRoot,
  impact,
}: {
  place: Place;
  isRoot: boolean;
  impact?: UseQueryResult<Impact>;
}) {
  const stored = node.label === "Schema" ? node : schema;
  const consumers = impact?.data && consumersOf(impact.data, node.id);
  const lead = [
    node.holderName ? `Field of ${node.holderName}` : KINDS[node.label].title,
    node.owner ?? schema?.owner,
    consumers &&
      `a change reaches ${impact.data?.truncated ? "more than " : ""}${plural(consumers.length, "dataset or consumer", "datasets and consumers")}`,
  ];
  return (
    <div className="impact">
      <Card
        flush
        title={node.name}
        lead={lead.filter(Boolean).join(" · ")}
        actions={
          <>
            {stored && (
              <Link className="button" to={schemaLink(parseReference(stored.name))}>
                Open the schema
              </Link>
            )}
            {!isRoot && (
              <Link
                className="button"
                to={link("/lineage", {
                  subject: node.holder ?? node.id,
                  field: node.holder && node.name,
                })}
              >
                Start from here
              </Link>
            )}
          </>
        }
      >
        {impact && (
          <Loaded query={impact}>
            {() => (
              <Table
                label="Impact"
                rows={consumers ?? []}
                empty={<p className="card-note">Nothing is known to depend on it.</p>}
                columns={[
                  { title: "Reached", cell: (each) => <strong>{each.name}</strong> },
                  { title: "Kind", cell: (each) => KINDS[each.label].title },
                  { title: "Owner", cell: (each) => each.owner ?? <None /> },
                  node.label === "Field" && {
                    title: "Columns",
                    cell: (each) => <code>{each.columns?.join(", ")}</code>,
                  },
                  node.label === "Field" && {
                    title: "Certainty",
                    cell: (each) =>
                      each.certain ? (
                        <Badge tone="warn">Depends on it</Badge>
                      ) : (
                        <Badge title="It does not say which fields it reads">
                          May depend on it
                        </Badge>
                      ),
                  },
                ]}
              />
            )}
          </Loaded>
        )}
      </Card>
    </div>
  );
}
