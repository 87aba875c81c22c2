import { useMutation, useQuery } from "@tanstack/react-query";
import { BellOff, Radar } from "lucide-react";
import { Link, useNavigate } from "react-router";
import { api, type Reply, type Schemas, unwrap } from "../../api/client";
import { alerts, driftReport } from "../../api/reads";
import { compareLink, link, parseReference } from "../../api/references";
import { Code } from "../../kit/Code";
import { Refresh } from "../../kit/Controls";
import { Card, Page } from "../../kit/Layout";
import { None, Status, SubjectLink, When } from "../../kit/Marks";
import { Empty, Loaded, Notice } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, phrase } from "../../kit/words";
import { useMay } from "../../session/Session";

const typeOrNone = (type: string | null) => (type ? <code>{type}</code> : <None />);

function ScanButton({ source }: { source: string }) {
  const navigate = useNavigate();
  const scan = useMutation({
    mutationFn: () =>
      unwrap(api.POST("/discovery/scan", { params: { query: { source } }, body: {} })),
    onSuccess: ({ job_id }) => navigate(link("/import", { source, job: job_id ?? undefined })),
  });
  if (scan.error)
    return (
      <span className="ink-bad" role="alert">
        {scan.error.message}
      </span>
    );
  return (
    <button
      type="button"
      className="button"
      aria-label={`Scan now: ${source}`}
      disabled={scan.isPending}
      onClick={() => scan.mutate()}
    >
      Scan now
    </button>
  );
}

function DriftCard({ drift }: { drift: Schemas["Drift"] }) {
  const { subject, follows, source } = drift;
  return (
    <Card
      flush
      title={subject}
      lead={
        follows ? (
          <>
            Against <SubjectLink name={follows} />, which it follows
          </>
        ) : (
          `In ${source}, against Git`
        )
      }
      actions={
        <>
          <Status of={drift.breaking ? "breaking" : drift.status} />
          {follows && (
            <Link
              className="button"
              to={compareLink(parseReference(subject), parseReference(follows))}
            >
              Compare
            </Link>
          )}
        </>
      }
    >
      {drift.fields.length > 0 && (
        <Table
          label={`Drift of ${subject}`}
          rows={drift.fields}
          columns={[
            { title: "Field", cell: (each) => <code>{each.field}</code>, width: "18%" },
            { title: "Change", cell: (each) => phrase(each.change), width: "14%" },
            { title: "Expected", cell: (each) => typeOrNone(each.expected), width: "14%" },
            { title: "Found", cell: (each) => typeOrNone(each.actual), width: "14%" },
            { title: "Mend", cell: (each) => each.mend },
          ]}
        />
      )}
      {(drift.detail || drift.mend) && (
        <p className="card-note">{[drift.detail, drift.mend].filter(Boolean).join(" ")}</p>
      )}
      {drift.statements && (
        <details>
          <summary className="card-note">The statements that would mend it</summary>
          <Code
            label={`Statements for ${subject}`}
            text={drift.statements.trimEnd()}
            format="sql"
          />
        </details>
      )}
    </Card>
  );
}

function Report({ report }: { report: Reply<"reportDrift"> }) {
  const mayScan = useMay("editor");
  const drifts = [...report.drifts, ...report.links].filter((each) => each.status !== "in_sync");
  return (
    <>
      {report.status === "in_sync" && report.sources.length > 0 && (
        <Notice tone="good">Every source, and every linked schema, agrees with Git.</Notice>
      )}
      <Card flush title="Sources">
        <Table
          label="Sources"
          rows={report.sources}
          empty={
            <Empty icon={Radar} title="No source to watch">
              <Link to="/import">Add a connection</Link>, and Weir compares it with Git.
            </Empty>
          }
          columns={[
            {
              title: "Source",
              cell: (each) => (
                <>
                  <strong>{each.name}</strong>
                  {each.error && <p className="ink-bad small">{each.error}</p>}
                </>
              ),
            },
            { title: "Status", cell: (each) => <Status of={each.status} /> },
            { title: "Compared", numeric: true, cell: (each) => count(each.compared) },
            { title: "Drifted", numeric: true, cell: (each) => count(each.drifted) },
            mayScan && {
              title: "Scan",
              numeric: true,
              cell: (each) => <ScanButton key={each.name} source={each.name} />,
            },
          ]}
        />
      </Card>
      {drifts.map((each) => (
        <DriftCard key={`${each.subject} ${each.source} ${each.follows}`} drift={each} />
      ))}
    </>
  );
}

export function Drift() {
  const report = useQuery(driftReport);
  const noted = useQuery(alerts);
  return (
    <Page
      title="Drift"
      lead="Each live system against Git, and linked schemas against each other."
      actions={<Refresh label="Read again" busy={report.isFetching} onClick={report.refetch} />}
    >
      <Loaded query={report} what="Reading the sources">
        {(data) => <Report report={data} />}
      </Loaded>
      <Card flush title="History" lead="What scans have noticed.">
        <Loaded query={noted}>
          {({ drifts }) => (
            <Table
              label="Drift history"
              rows={drifts}
              step={15}
              empty={<Empty icon={BellOff} title="No drift has been noted" />}
              columns={[
                { title: "Subject", cell: (each) => <SubjectLink name={each.subject} /> },
                { title: "Against", cell: (each) => each.follows ?? each.source },
                {
                  title: "Fields",
                  cell: (each) => (
                    <code>{each.fields.map(({ field }) => field).join(", ") || each.detail}</code>
                  ),
                },
                { title: "State", cell: (each) => <Status of={each.state} /> },
                { title: "Noticed", numeric: true, cell: (each) => <When time={each.openedAt} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
