import { useQuery } from "@tanstack/react-query";
import { Lock, ScrollText } from "lucide-react";
import { Link } from "react-router";
import { api, type Schemas, unwrap } from "../../api/client";
import type { Outline } from "../../api/reads";
import { link, type Reference, schemaLink } from "../../api/references";
import { Code } from "../../kit/Code";
import { CopyButton } from "../../kit/Controls";
import { Card } from "../../kit/Layout";
import { Badge, None } from "../../kit/Marks";
import { Warnings } from "../../kit/Ruling";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";

function Rules({ rules }: { rules: Schemas["ContractRules"] }) {
  if (rules.length === 0) return <None />;
  return (
    <span className="row wrap">
      {[...new Set(rules.map((rule) => rule.name))].map((name) => (
        <Badge key={name}>{name}</Badge>
      ))}
    </span>
  );
}

function Contract({ contract, table }: { contract: Outline["contracts"][number]; table: string }) {
  const { id } = contract;
  const file = useQuery({
    queryKey: ["contract", id],
    queryFn: () => unwrap(api.GET("/contracts/{id}", { params: { path: { id } } })),
  });
  const whole = { path: "(the table)", rules: contract.rules, protectedBy: null };
  return (
    <>
      <Warnings warnings={contract.mismatches} />
      <Card
        flush
        title={id}
        lead={`Version ${contract.version}`}
        actions={
          <Link className="button" to={link("/writes", { table })}>
            Governed writes
          </Link>
        }
      >
        <Table
          label="Rules"
          rows={[...contract.columns, whole].filter(
            (row) => row.rules.length > 0 || row.protectedBy,
          )}
          empty={<Empty title="It has no rules" />}
          columns={[
            { title: "Column", cell: (row) => <code>{row.path}</code> },
            { title: "Rules", cell: (row) => <Rules rules={row.rules} /> },
            {
              title: "On failure",
              cell: (row) => [...new Set(row.rules.map((rule) => rule.action))].join(", "),
            },
            {
              title: "Protection",
              cell: (row) =>
                row.protectedBy ? (
                  <Badge tone="good">
                    <Lock /> {row.protectedBy}
                  </Badge>
                ) : (
                  <None />
                ),
            },
          ]}
        />
      </Card>
      <Card
        flush
        title={`Text of ${id}`}
        lead={<code>{file.data?.path}</code>}
        actions={file.data && <CopyButton text={file.data.contract} />}
      >
        <Loaded query={file}>
          {({ contract: text }) => <Code label="Contract" text={text} format="odcs" />}
        </Loaded>
      </Card>
    </>
  );
}

export function Contracts({
  subject,
  contracts,
}: {
  subject: Reference;
  contracts: Outline["contracts"];
}) {
  if (contracts.length > 0)
    return contracts.map((each) => (
      <Contract key={`${each.id}#${each.object}`} contract={each} table={subject.subject} />
    ));
  return (
    <div className="card">
      <Empty icon={ScrollText} title="No contract covers this subject">
        A contract checks and protects the rows that Spark writes.{" "}
        <Link to={`${schemaLink(subject, "convert")}&to=odcs`}>Draft one from this schema</Link>.
      </Empty>
    </div>
  );
}
