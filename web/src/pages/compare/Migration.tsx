import { useQuery } from "@tanstack/react-query";
import { choicesOf, DIALECTS, keyOf } from "../../api/choices";
import { api, type Body, unwrap } from "../../api/client";
import { Code } from "../../kit/Code";
import { CopyButton, Segments, Select, Toggle } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card } from "../../kit/Layout";
import { Loaded } from "../../kit/States";

const TARGETS = { sql: "Alter the table", "spark-sql": "Spark SQL", pyspark: "PySpark" };

export function Migration({ pair }: { pair: Pick<Body<"migrateSchemas">, "old" | "new"> }) {
  const [state, update] = useUrlState();
  const to = keyOf(TARGETS, state.to);
  const toDialect = to === "sql" && state.dialect ? keyOf(DIALECTS, state.dialect) : undefined;
  const body = { ...pair, to, toDialect, allowDataLoss: Boolean(state.lossy) };
  const migration = useQuery({
    queryKey: ["migrate", body],
    queryFn: () => unwrap(api.POST("/schemas/migrate", { body })),
  });
  return (
    <Card
      flush
      title="Migration"
      lead="Weir runs none of it."
      actions={
        <>
          {to === "sql" && (
            <>
              <Toggle
                label="Allow data loss"
                checked={body.allowDataLoss}
                onChange={(on) => update({ lossy: on ? "true" : "" })}
              />
              <Select
                inline
                label="Dialect"
                value={toDialect ?? ""}
                choices={[["", "The schemas' dialect"], ...choicesOf(DIALECTS)]}
                onChange={(dialect) => update({ dialect })}
              />
            </>
          )}
          <Segments
            label="Kind of migration"
            value={to}
            choices={choicesOf(TARGETS)}
            onChange={(target) => update({ to: target })}
          />
          {migration.data && <CopyButton text={migration.data.code} />}
        </>
      }
    >
      <Loaded query={migration}>
        {({ code }) => <Code label="Migration code" text={code} format={to} />}
      </Loaded>
    </Card>
  );
}
