import { useQuery } from "@tanstack/react-query";
import { Download } from "lucide-react";
import { choicesOf, DIALECTS, FORMATS, keyOf } from "../../api/choices";
import { api, unwrap } from "../../api/client";
import { Code } from "../../kit/Code";
import { asChoices, CopyButton, Select } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card } from "../../kit/Layout";
import { Warnings } from "../../kit/Ruling";
import { Empty, Loaded, Notice } from "../../kit/States";
import { Table } from "../../kit/Table";
import { plural } from "../../kit/words";

export function Convert({ stored, parts }: { stored: string; parts: string[] }) {
  const [state, update] = useUrlState();
  const to = keyOf(FORMATS, state.to);
  const toDialect = to === "sql" ? keyOf(DIALECTS, state.dialect) : undefined;
  const body = { stored, to, toDialect, name: state.part };
  const converted = useQuery({
    queryKey: ["convert", body],
    queryFn: () => unwrap(api.POST("/schemas/convert", { body })),
  });
  const { data } = converted;

  return (
    <>
      <Card
        flush
        title="Converted form"
        actions={
          <>
            {parts.length > 1 && (
              <Select
                inline
                label="Type"
                value={state.part ?? ""}
                choices={[["", "Whole schema"], ...asChoices(parts)]}
                onChange={(part) => update({ part })}
              />
            )}
            <Select
              inline
              label="Format"
              value={to}
              choices={choicesOf(FORMATS)}
              onChange={(format) => update({ to: format })}
            />
            {toDialect && (
              <Select
                inline
                label="Dialect"
                value={toDialect}
                choices={choicesOf(DIALECTS)}
                onChange={(dialect) => update({ dialect })}
              />
            )}
            {data?.encoding === "text" && <CopyButton text={data.schema} />}
          </>
        }
      >
        <Loaded query={converted} what="Converting">
          {({ schema, encoding }) =>
            encoding === "text" ? (
              <Code label="Converted form" text={schema} format={to} />
            ) : (
              <Empty icon={Download} title="Parquet is a binary format">
                <a
                  download="schema.parquet"
                  href={`data:application/octet-stream;base64,${schema}`}
                >
                  Download a file with this schema and no rows
                </a>
              </Empty>
            )
          }
        </Loaded>
      </Card>
      {data && <Warnings warnings={data.warnings} />}
      {data?.losses.length === 0 && (
        <Notice tone="good">Nothing is lost in this conversion.</Notice>
      )}
      {data && data.losses.length > 0 && (
        <Card flush title="What is lost" lead={plural(data.losses.length, "loss", "losses")}>
          <Table
            label="Losses"
            rows={data.losses}
            columns={[
              { title: "Field", cell: (loss) => <code>{loss.path || "(the schema)"}</code> },
              { title: "Lost", cell: (loss) => loss.lost },
              { title: "Why", cell: (loss) => loss.why },
            ]}
          />
        </Card>
      )}
    </>
  );
}
