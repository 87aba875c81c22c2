import { useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { api, unwrap } from "../../api/client";
import { alerts, regionStatus, sources } from "../../api/reads";
import { link } from "../../api/references";
import { Card } from "../../kit/Layout";
import { Badge, Meter, None, Platform, Status, When } from "../../kit/Marks";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, percent, phrase } from "../../kit/words";
import type { Analytics } from "./analytics";

function Platforms({ platforms }: Pick<Analytics, "platforms">) {
  const known = useQuery(sources);
  const drifts = useQuery(alerts).data?.drifts.filter((each) => each.state === "open");
  return (
    <Card flush title="Platforms">
      <Loaded query={known}>
        {({ sources: all }) => (
          <Table
            label="Platforms"
            rows={platforms.map((each) => ({
              ...each,
              own: all.filter(({ platform }) => platform === each.platform),
            }))}
            empty={<Empty title="No schemas yet" />}
            columns={[
              {
                title: "Platform",
                cell: (row) => (
                  <strong>
                    <Platform name={row.platform} />
                  </strong>
                ),
              },
              {
                title: "Sources and their last scans",
                cell: ({ own }) =>
                  own.length === 0 ? (
                    <span className="muted">Written through Weir</span>
                  ) : (
                    own.map(({ name, lastJob }) => (
                      <p key={name} className="row">
                        {name}{" "}
                        {lastJob ? (
                          <>
                            <Status of={lastJob.status} />
                            <span className="muted">
                              <When time={lastJob.createdAt} />
                            </span>
                          </>
                        ) : (
                          <Badge>Never scanned</Badge>
                        )}
                      </p>
                    ))
                  ),
              },
              { title: "Subjects", numeric: true, cell: (row) => count(row.subjects) },
              { title: "Versions", numeric: true, cell: (row) => count(row.versions) },
              {
                title: "Open drifts",
                numeric: true,
                cell: ({ own }) => {
                  if (!drifts || own.length === 0) return <None />;
                  const open = drifts.filter(({ source }) =>
                    own.some(({ name }) => name === source),
                  ).length;
                  return <Badge tone={open ? "warn" : "good"}>{open}</Badge>;
                },
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Scans() {
  const jobs = useQuery({
    queryKey: ["jobs"],
    queryFn: () => unwrap(api.GET("/discovery/jobs", { params: { query: { limit: 8 } } })),
  });
  return (
    <Card flush title="Latest scans">
      <Loaded query={jobs}>
        {({ jobs: all }) => (
          <Table
            label="Scans"
            rows={all}
            empty={<Empty title="No scan has run" />}
            columns={[
              {
                title: "Source",
                cell: ({ source, job_id }) => (
                  <Link className="name" to={link("/import", { source, job: job_id })}>
                    {source}
                  </Link>
                ),
              },
              { title: "Status", cell: (job) => <Status of={job.status} /> },
              {
                title: "Started by",
                cell: (job) => (job.trigger === "api" ? "A request" : phrase(job.trigger)),
              },
              {
                title: "Found",
                cell: ({ summary, error }) =>
                  error ??
                  (Object.entries(summary ?? {})
                    .flatMap(([what, size]) => (size ? `${count(size)} ${what}` : []))
                    .join(", ") || <None />),
              },
              { title: "When", numeric: true, cell: (job) => <When time={job.createdAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function Share({
  title,
  part,
  whole,
  missing = [],
}: {
  title: string;
  part: number;
  whole: number;
  missing?: string[];
}) {
  return (
    <div>
      <p className="row spread">
        <strong>{title}</strong>
        <span className="muted">
          {count(part)} of {count(whole)} · {percent(part, whole)}
        </span>
      </p>
      <Meter part={part} whole={whole} />
      {missing.length > 0 && (
        <p className="muted small">
          Not yet: {missing.slice(0, 4).join(", ")}
          {whole - part > 4 && ` and ${count(whole - part - 4)} more`}
        </p>
      )}
    </div>
  );
}

export function PlatformHealth({ analytics: { platforms, coverage } }: { analytics: Analytics }) {
  return (
    <>
      <Platforms platforms={platforms} />
      <div className="columns">
        <Card title="Coverage" lead="Of the tables that the store or the lineage knows">
          <Share
            title="With a schema"
            part={coverage.schemas.tables}
            whole={coverage.tables}
            missing={coverage.schemas.missing}
          />
          <Share
            title="Under contract"
            part={coverage.contracts.tables}
            whole={coverage.tables}
            missing={coverage.contracts.missing}
          />
        </Card>
        <Card
          title="Regions"
          lead="Versions in sync"
          actions={
            <Link className="button" to="/regions">
              Details
            </Link>
          }
        >
          <Loaded query={useQuery(regionStatus)}>
            {({ regions }) =>
              regions.length === 0 ? (
                <Empty title="No regions" />
              ) : (
                regions.map(({ name, status, summary }) => {
                  if (!summary)
                    return (
                      <p key={name} className="row spread">
                        <strong>{name}</strong>
                        <Status of={status} />
                      </p>
                    );
                  const { inSync = 0, missing = 0, conflict = 0 } = summary;
                  return (
                    <Share
                      key={name}
                      title={name}
                      part={inSync}
                      whole={inSync + missing + conflict}
                    />
                  );
                })
              )
            }
          </Loaded>
        </Card>
      </div>
      <Scans />
    </>
  );
}
