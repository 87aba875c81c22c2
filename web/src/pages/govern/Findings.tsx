import { useQuery } from "@tanstack/react-query";
import { ShieldCheck } from "lucide-react";
import type { Schemas } from "../../api/client";
import { findings } from "../../api/reads";
import { Segments } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card, Page, Stat } from "../../kit/Layout";
import { SubjectLink } from "../../kit/Marks";
import { type Finding, Severity } from "../../kit/Ruling";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, phrase } from "../../kit/words";

function Place({ finding: { subject, file, field } }: { finding: Finding }) {
  return (
    <>
      {subject && file?.startsWith("SCHEMASTORE/") ? (
        <SubjectLink name={subject} />
      ) : (
        <code>{file ?? subject}</code>
      )}
      {field && (
        <p>
          <code className="muted">{field}</code>
        </p>
      )}
    </>
  );
}

function Report({ ruling }: { ruling: Schemas["Ruling"] }) {
  const [{ rule = "" }, update] = useUrlState();
  const { errors = 0, warnings = 0, exempted = 0 } = ruling.summary;
  const weight = (each: Finding) => (each.exemption ? 2 : each.severity === "error" ? 0 : 1);
  const all = ruling.findings.toSorted((a, b) => weight(a) - weight(b));
  const byRule = Map.groupBy(all, (each) => each.rule);
  const subjects = new Set(
    all.filter((each) => !each.exemption).flatMap((each) => each.subject ?? []),
  );
  const counted = (title: string, size: number) => (
    <>
      {title} <span className="count">{count(size)}</span>
    </>
  );
  return (
    <>
      <div className="stats">
        <Stat
          label="Errors"
          value={count(errors)}
          tone={errors ? "bad" : "good"}
          note="They stop a subject's next change"
        />
        <Stat
          label="Warnings"
          value={count(warnings)}
          tone={warnings ? "warn" : "good"}
          note="Reported, and let through"
        />
        <Stat label="Exempted" value={count(exempted)} note="Waived in weir.yaml" />
        <Stat label="Subjects" value={count(subjects.size)} note="With something to mend" />
      </div>
      {all.length > 0 && (
        <Segments
          look="chips"
          label="Rule"
          value={rule}
          onChange={(chosen) => update({ rule: chosen })}
          choices={[
            ["", counted("All rules", all.length)],
            ...[...byRule].map(
              ([id, found]) =>
                [id, counted(phrase(id).replace("Pii", "PII"), found.length)] as const,
            ),
          ]}
        />
      )}
      <Card flush title="Findings" lead={ruling.rules?.find((each) => each.id === rule)?.summary}>
        <Table
          label="Findings"
          rows={rule ? (byRule.get(rule) ?? []) : all}
          empty={
            <Empty icon={ShieldCheck} title="No findings">
              The store meets its policies.
            </Empty>
          }
          columns={[
            { title: "Severity", cell: (each) => <Severity finding={each} /> },
            { title: "Where", cell: (each) => <Place finding={each} /> },
            { title: "Rule", cell: (each) => <code className="nowrap">{each.rule}</code> },
            {
              title: "What to do",
              width: "50%",
              cell: (each) => (
                <>
                  {each.message}
                  {each.exemption && <p className="muted small">{each.exemption}</p>}
                </>
              ),
            },
          ]}
        />
      </Card>
    </>
  );
}

export function Findings() {
  return (
    <Page title="Policy findings" lead="Everything that is released, judged by today's policies.">
      <Loaded query={useQuery(findings)} what="Judging the store">
        {(ruling) => <Report ruling={ruling} />}
      </Loaded>
    </Page>
  );
}
