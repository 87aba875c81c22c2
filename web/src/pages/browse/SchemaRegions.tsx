import { useQuery } from "@tanstack/react-query";
import { Globe } from "lucide-react";
import { Link } from "react-router";
import type { Reply } from "../../api/client";
import { deploymentPlan, type Outline, regionStatus } from "../../api/reads";
import { parseReference } from "../../api/references";
import { Card } from "../../kit/Layout";
import { None, Status } from "../../kit/Marks";
import { Empty, Notice } from "../../kit/States";
import { Table } from "../../kit/Table";
import { useMay } from "../../session/Session";

export function SchemaRegions({
  stored,
  route,
}: {
  stored: Reply<"getSchema">;
  route: Outline["regions"];
}) {
  // Only a plan knows single versions, and only an admin may ask for one.
  const mayPlan = useMay("admin");
  const isRouted = route.names.length > 0;
  const plan = useQuery({ ...deploymentPlan, enabled: isRouted && mayPlan });
  const status = useQuery({ ...regionStatus, enabled: isRouted && !mayPlan });
  const asked = mayPlan ? plan : status;
  if (route.error) return <Notice tone="bad">{route.error}</Notice>;
  if (!isRouted) {
    return (
      <div className="card">
        <Empty icon={Globe} title="It goes to no region">
          The rules under <code>deployment</code> in weir.yaml send Kafka subjects to regional
          registries.
        </Empty>
      </div>
    );
  }

  const rows = route.names.map((name) => ({
    name,
    region: asked.data?.regions.find((each) => each.name === name),
    entry: plan.data?.regions
      .find((each) => each.name === name)
      ?.schemas.find((each) => {
        const { context = "default", subject } = parseReference(each.subject);
        return (
          context === stored.context &&
          subject === stored.subject &&
          each.version === stored.version
        );
      }),
  }));
  const unknown = asked.isFetching ? <span className="muted">Reading…</span> : <None />;
  return (
    <>
      {asked.error && <Notice tone="bad">{asked.error.message}</Notice>}
      <Card
        flush
        title="Regions"
        lead={
          <>
            By the rule <code>{route.rule}</code>
          </>
        }
        actions={
          <Link className="button" to="/regions">
            All regions
          </Link>
        }
      >
        <Table
          label="Regions"
          rows={rows}
          columns={[
            { title: "Region", cell: (row) => <strong>{row.name}</strong> },
            mayPlan && {
              title: `Version ${stored.version}`,
              cell: ({ entry }) => (entry ? <Status of={entry.state} /> : unknown),
            },
            {
              title: "The region as a whole",
              cell: ({ region }) => (region ? <Status of={region.status} /> : unknown),
            },
            {
              title: "Detail",
              cell: ({ entry, region }) => entry?.detail ?? region?.error ?? <None />,
            },
          ]}
        />
      </Card>
    </>
  );
}
