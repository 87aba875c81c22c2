import { CircleCheck, CircleX } from "lucide-react";

import type { Reply } from "../../api/client";
import { Code } from "../../kit/Code";
import { Card } from "../../kit/Layout";
import { count, phrase } from "../../kit/words";

type Report = Reply<"compareSchemas">;

const MEANINGS: Record<Report["compatibility"], string> = {
  FULLY_COMPATIBLE: "Each side reads the other's data.",
  BACKWARD_COMPATIBLE: "The new schema reads old data, but not the other way round.",
  FORWARD_COMPATIBLE: "The old schema reads new data, but not the other way round.",
  INCOMPATIBLE: "Neither side reads all of the other's data.",
};

export function Verdict({ report }: { report: Report }) {
  const { summary, compatible, compatibility, wire_compatibility: wire } = report;
  const { total_fields: total = 0, unchanged = 0, added = 0, removed = 0 } = summary;
  const figures = {
    Breaking: summary.breaking_changes ?? 0,
    Added: added,
    Removed: removed,
    Changed: total - unchanged - added - removed,
    Unchanged: unchanged,
  };
  return (
    <section className={`verdict tone-${compatible ? "good" : "bad"}`} aria-label="Verdict">
      {compatible ? <CircleCheck /> : <CircleX />}
      <div className="grow">
        <h2>
          {compatible ? "Passes" : "Fails"} mode {report.mode}
        </h2>
        <p>
          {phrase(compatibility)}. {MEANINGS[compatibility]}
          {wire &&
            wire !== compatibility &&
            ` A registry would say: ${phrase(wire).toLowerCase()}.`}
        </p>
      </div>
      <dl>
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{count(value)}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

export function Recommendations({ report }: { report: Report }) {
  return (
    <Card title="Recommendations">
      <ol className="advice">
        {[...new Set(report.recommendations)].map((text) => (
          <li key={text}>{text}</li>
        ))}
      </ol>
    </Card>
  );
}

export function Witness({ report }: { report: Report }) {
  if (report.witness === undefined) return null;
  const old = report.witness_version
    ? `the old schema (v${report.witness_version})`
    : "the old schema";
  const [writer, reader] =
    report.witness_direction === "FORWARD" ? ["the new schema", old] : [old, "the new schema"];
  const fault = report.witness_kind === "MISREAD" ? "misreads" : "cannot read";
  return (
    <Card flush title="Witness" lead={`A record that ${writer} can write and ${reader} ${fault}.`}>
      <Code label="Witness" text={JSON.stringify(report.witness, null, 2)} />
    </Card>
  );
}
