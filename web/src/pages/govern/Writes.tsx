import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Activity } from "lucide-react";
import { choicesOf, keyOf } from "../../api/choices";
import { api, type Schemas, unwrap } from "../../api/client";
import { Ranking } from "../../kit/Charts";
import { asChoices, Select } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card, Page, Stat } from "../../kit/Layout";
import { None, Status, When } from "../../kit/Marks";
import { Empty, Loaded } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count, percent, plural, sum } from "../../kit/words";
import { type Analytics, Period, Quality, useAnalytics } from "../dashboards/analytics";

const PAGE = 25;
const OUTCOMES = {
  "": "Any outcome",
  committed: "Committed",
  rejected: "Rejected",
  failed: "Failed",
  observed: "Observed",
};

function Figures({ quality }: Pick<Analytics, "quality">) {
  const total = (key: "writes" | "rejected" | "rowsChecked" | "rowsFailed") =>
    sum(quality, (each) => each[key]);
  const rules = quality.flatMap(({ table, rules: broken }) =>
    broken.map(({ rule, column, rowsFailed }) => ({
      key: `${table} ${column} ${rule}`,
      name: (
        <span title={table}>
          <code>{[table.split(".").at(-1), column].filter(Boolean).join(".")}</code>{" "}
          <span className="muted">{rule}</span>
        </span>
      ),
      value: rowsFailed,
      colour: "var(--series-2)",
    })),
  );
  return (
    <>
      <div className="stats">
        <Stat
          label="Writes"
          value={count(total("writes"))}
          note={`To ${plural(quality.length, "table")}`}
        />
        <Stat
          label="Rejected"
          value={count(total("rejected"))}
          tone={total("rejected") ? "bad" : "plain"}
          note="Nothing of these was written"
        />
        <Stat
          label="Rows checked"
          value={count(total("rowsChecked"))}
          note="Against their contracts"
        />
        <Stat
          label="Rows that failed"
          value={count(total("rowsFailed"))}
          note={percent(total("rowsFailed"), total("rowsChecked"))}
        />
      </div>
      <div className="columns">
        <Quality quality={quality} />
        <Card title="Failures per rule" lead="Rows in this period">
          <Ranking empty="No rule has failed" ranks={rules} />
        </Card>
      </div>
    </>
  );
}

function Broken({ write }: { write: Schemas["GovernedWrite"] }) {
  if (!write.rules?.length) return write.message ?? <None />;
  return write.rules.map(({ rule, column, failed, action }) => (
    <p key={`${column} ${rule}`} className="small">
      <code>{column}</code> {rule}{" "}
      <span className="muted">
        {[failed !== null && plural(failed, "row"), action].filter(Boolean).join(", ")}
      </span>
    </p>
  ));
}

function Log({ since }: { since: string }) {
  const [state, update] = useUrlState();
  const offset = Math.max(0, Math.trunc(Number(state.offset)) || 0);
  const outcome = keyOf(OUTCOMES, state.outcome);
  const query = {
    table: state.table,
    outcome: outcome || undefined,
    since: `${since}T00:00:00Z`,
    offset,
    limit: PAGE,
  };
  const page = useQuery({
    queryKey: ["writes", query],
    queryFn: () => unwrap(api.GET("/writes", { params: { query } })),
    placeholderData: keepPreviousData,
  });
  const total = page.data?.total ?? 0;
  return (
    <Card
      flush
      title="Writes"
      lead={
        total > offset &&
        `${count(offset + 1)} to ${count(Math.min(offset + PAGE, total))} of ${count(total)}`
      }
      actions={
        <>
          <Select
            inline
            label="Outcome"
            value={outcome}
            choices={choicesOf(OUTCOMES)}
            onChange={(chosen) => update({ outcome: chosen, offset: "" })}
          />
          <button
            type="button"
            className="button"
            disabled={offset === 0}
            onClick={() => update({ offset: `${Math.max(0, offset - PAGE)}` })}
          >
            Newer
          </button>
          <button
            type="button"
            className="button"
            disabled={offset + PAGE >= total}
            onClick={() => update({ offset: `${offset + PAGE}` })}
          >
            Older
          </button>
        </>
      }
    >
      <Loaded query={page}>
        {({ writes }) => (
          <Table
            label="Writes"
            rows={writes}
            empty={
              <Empty icon={Activity} title="No governed writes">
                Spark reports them when <code>spark.weir.reportTo</code> is this server.
              </Empty>
            }
            columns={[
              {
                title: "Table",
                cell: (write) => (
                  <>
                    <strong>{write.table}</strong>
                    <p className="muted small">
                      {[write.operation, write.application].filter(Boolean).join(" by ")}
                    </p>
                  </>
                ),
              },
              { title: "Outcome", cell: (write) => <Status of={write.outcome} /> },
              { title: "Rows", numeric: true, cell: (write) => count(write.rowsChecked ?? 0) },
              { title: "Failed", numeric: true, cell: (write) => count(write.rowsFailed ?? 0) },
              { title: "Broken rules", cell: (write) => <Broken write={write} /> },
              { title: "When", numeric: true, cell: (write) => <When time={write.startedAt} /> },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

export default function Writes() {
  const [{ table = "" }, update] = useUrlState();
  const tables = useAnalytics().data?.quality.map((each) => each.table) ?? [];
  const names = [...new Set([...tables, table])].filter(Boolean).sort();
  return (
    <Page
      title="Governed writes"
      lead="What contracts found in the rows that were written."
      actions={
        <>
          <Select
            inline
            label="Table"
            value={table}
            choices={[["", "All tables"], ...asChoices(names)]}
            onChange={(name) => update({ table: name, offset: "" })}
          />
          <Period />
        </>
      }
    >
      <Loaded query={useAnalytics(table || undefined)}>
        {({ quality, from }) => (
          <>
            {quality.length > 0 && <Figures quality={quality} />}
            <Log since={from} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
