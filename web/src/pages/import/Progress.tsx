import { useQuery } from "@tanstack/react-query";
import { useEffect } from "react";
import { Link } from "react-router";
import { api, refreshAll, type Schemas, unwrap } from "../../api/client";
import { Card } from "../../kit/Layout";
import { Status } from "../../kit/Marks";
import { Warnings } from "../../kit/Ruling";
import { Loaded, Notice } from "../../kit/States";
import { count, shortCommit } from "../../kit/words";
import { useCaller } from "../../session/Session";
import { Objects, Tally } from "./Discovered";

type Job = Schemas["Job"];

const isOver = (job?: Job) => job !== undefined && !["queued", "running"].includes(job.status);

function Outcome({ job }: { job: Job }) {
  const served = useCaller().branch;
  const branch = job.branch ?? served;
  const notes = [
    ...(job.errors ?? []).map(({ subject, message }) => ({ path: subject, detail: message })),
    ...(job.warnings ?? []).map((detail) => ({ path: "", detail })),
  ];
  return (
    <>
      {job.error && (
        <Notice tone="bad" title="The import failed">
          {job.error}
        </Notice>
      )}
      {job.commit && (
        <Notice tone="good" title={`Committed ${shortCommit(job.commit)} on ${branch}`}>
          <code>git show {job.commit}</code>
          {branch !== served && (
            <p>
              <Link to="/approvals">It waits to be merged</Link>.
            </p>
          )}
        </Notice>
      )}
      {!job.commit && job.summary && job.summary.added + job.summary.changed > 0 && (
        <Notice tone="warn" title="Nothing was committed">
          A source with <code>onChange: alert</code> only reports its changes, as{" "}
          <Link to="/drift">drift</Link>.
        </Notice>
      )}
      <Warnings warnings={notes} />
      {job.summary && <Tally summary={job.summary} />}
      {job.summary && (
        <Card
          flush
          title={`Scan of ${job.source}`}
          actions={
            <>
              <Status of={job.status} />
              <Link className="button" to="/import">
                Import more
              </Link>
            </>
          }
        >
          <Objects
            objects={job.objects ?? []}
            areStored={job.commit !== null && branch === served}
          />
        </Card>
      )}
    </>
  );
}

function Running({ job }: { job: Job }) {
  const { done, expected } = job.progress;
  return (
    <Card
      title={`Importing from ${job.source}`}
      lead="It goes on if you leave this page."
      actions={<Status of={job.status} />}
    >
      <progress
        aria-label="Progress"
        value={expected ? done : undefined}
        max={Math.max(done, expected)}
      />
      <p className="muted">
        {count(done)}
        {expected > 0 && ` of ${count(expected)}`} read
      </p>
    </Card>
  );
}

export function Progress({ id }: { id: number }) {
  const job = useQuery({
    queryKey: ["job", id],
    queryFn: () =>
      unwrap(api.GET("/discovery/status/{job_id}", { params: { path: { job_id: id } } })),
    refetchInterval: ({ state }) => (state.error || isOver(state.data) ? false : 500),
  });
  const hasEnded = isOver(job.data);
  useEffect(() => {
    if (hasEnded) refreshAll();
  }, [hasEnded]);
  return (
    <Loaded query={job}>
      {(data) => (hasEnded ? <Outcome job={data} /> : <Running job={data} />)}
    </Loaded>
  );
}
