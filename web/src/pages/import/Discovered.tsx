import { CircleCheck } from "lucide-react";
import type { Schemas } from "../../api/client";
import { Stat } from "../../kit/Layout";
import { None, Status, SubjectLink } from "../../kit/Marks";
import { Empty } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, phrase } from "../../kit/words";

export function Tally({ summary }: { summary: Schemas["DiscoverySummary"] }) {
  const problems = summary.failed + summary.conflict;
  return (
    <div className="stats">
      <Stat label="New" value={count(summary.added)} tone={summary.added ? "good" : "plain"} />
      <Stat
        label="Changed"
        value={count(summary.changed + summary.updated)}
        note={summary.breaking > 0 && `${count(summary.breaking)} breaking`}
      />
      <Stat label="Dropped" value={count(summary.dropped)} />
      <Stat label="Unchanged" value={count(summary.unchanged)} />
      <Stat
        label="Failed or in conflict"
        value={count(problems)}
        tone={problems ? "bad" : "plain"}
      />
    </div>
  );
}

function Changes({ object }: { object: Schemas["Discovered"] }) {
  if (object.changes.length === 0) return object.detail ?? <None />;
  return object.changes.map(({ field, change, before, after }) => (
    <p key={field}>
      <code>{field}</code>{" "}
      <span className="muted">
        {phrase(change).toLowerCase()}
        {before && after && before !== after && `, ${before} to ${after}`}
      </span>
    </p>
  ));
}

/** `areStored` says that the versions are on the served branch, and so have pages. */
export function Objects({
  objects,
  areStored,
}: {
  objects: Schemas["Discovered"][];
  areStored: boolean;
}) {
  return (
    <Table
      label="Subjects"
      rows={objects}
      empty={<Empty icon={CircleCheck} title="Git already has all of it" />}
      columns={[
        {
          title: "Subject",
          cell: (each) =>
            areStored && each.version ? (
              <SubjectLink name={each.subject} />
            ) : (
              <strong>{each.subject}</strong>
            ),
        },
        {
          title: "Outcome",
          cell: (each) => (
            <span className="row">
              <Status of={each.outcome} />
              {each.breakingChanges.length > 0 && <Status of="breaking" />}
            </span>
          ),
        },
        { title: "Version", cell: (each) => (each.version ? `v${each.version}` : <None />) },
        { title: "Changes", cell: (each) => <Changes object={each} />, width: "45%" },
      ]}
    />
  );
}
