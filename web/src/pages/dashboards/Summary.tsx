import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { Link } from "react-router";
import { alerts, findings, proposals, regionStatus, search } from "../../api/reads";
import { link } from "../../api/references";
import { Ranking } from "../../kit/Charts";
import { Card, Stat } from "../../kit/Layout";
import { Badge, platformColour, platformTitle, type Tone } from "../../kit/Marks";
import { Table } from "../../kit/Table";
import { count, percent, plural, sum } from "../../kit/words";
import { type Analytics, Evolution, Quality } from "./analytics";

function concern<Data>(
  title: string,
  to: string,
  tone: Tone,
  query: UseQueryResult<Data>,
  size: (data: Data) => number,
) {
  const found = query.data && size(query.data);
  const mark =
    found === undefined ? (
      <span className="muted" aria-busy={!query.error} title={query.error?.message}>
        {query.error ? "Unknown" : "…"}
      </span>
    ) : (
      <Badge tone={found > 0 ? tone : "good"}>{count(found)}</Badge>
    );
  return { title, to, mark };
}

function Attention() {
  const ruling = useQuery(findings);
  const rows = [
    concern("Policy errors", "/findings", "bad", ruling, (data) => data.summary.errors ?? 0),
    concern("Policy warnings", "/findings", "warn", ruling, (data) => data.summary.warnings ?? 0),
    concern(
      "Drifts open at the last scans",
      "/drift",
      "warn",
      useQuery(alerts),
      (data) => data.drifts.filter((each) => each.state === "open").length,
    ),
    concern(
      "Regions not in sync",
      "/regions",
      "warn",
      useQuery(regionStatus),
      (data) => data.regions.filter((each) => each.status !== "in_sync").length,
    ),
    concern(
      "Changes waiting to be merged",
      "/approvals",
      "info",
      useQuery(proposals),
      (data) => data.proposals.length,
    ),
  ];
  return (
    <Card flush title="Needs attention" lead="As things stand now">
      <Table
        label="Needs attention"
        rows={rows}
        columns={[
          {
            title: "What",
            cell: ({ title, to }) => (
              <Link className="name" to={to}>
                {title}
              </Link>
            ),
          },
          { title: "How many", numeric: true, cell: ({ mark }) => mark },
        ]}
      />
    </Card>
  );
}

export function Summary({ analytics }: { analytics: Analytics }) {
  const { totals, platforms, coverage, breaks, quality } = analytics;
  const personal = useQuery(search({ pii: true, limit: 0 })).data;
  const checked = sum(quality, (each) => each.rowsChecked);
  const failed = sum(quality, (each) => each.rowsFailed);
  return (
    <>
      <div className="stats">
        <Stat
          to="/schemas"
          label="Schemas"
          value={count(totals.subjects)}
          note={`${plural(totals.versions, "version")}, ${plural(platforms.length, "platform")}`}
        />
        <Stat
          to="/schemas?pii=true"
          label="With personal data"
          value={personal && !personal.indexing ? count(personal.total) : "…"}
          note="Detected or recorded"
        />
        <Stat
          to="/dashboards/platforms"
          label="Tables under contract"
          value={percent(coverage.contracts.tables, coverage.tables)}
          note={`${count(coverage.contracts.tables)} of ${count(coverage.tables)}`}
        />
        <Stat
          to="/writes"
          label="Rows that passed"
          value={percent(checked - failed, checked)}
          note={`Of ${count(checked)} checked`}
        />
        <Stat
          to="/dashboards/lifecycle"
          label="Breaks refused"
          value={count(breaks.total - breaks.imported)}
          note={`${count(breaks.imported)} more found in sources`}
        />
      </div>
      <div className="columns">
        <Attention />
        <Card title="Schemas by platform" lead="Subjects in the store">
          <Ranking
            empty="No schemas yet"
            ranks={platforms.map(({ platform, subjects }) => ({
              key: platform,
              name: (
                <Link className="name" to={link("/schemas", { platform })}>
                  {platformTitle(platform)}
                </Link>
              ),
              value: subjects,
              colour: platformColour(platform),
            }))}
          />
        </Card>
        <Evolution evolution={analytics.evolution} />
        <Quality quality={quality} />
      </div>
    </>
  );
}
