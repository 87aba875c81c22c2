// The values that the API takes, with their names. `satisfies` holds them to its description.
import type { Body, Schemas } from "./client";

export const FORMATS = {
  sql: "SQL",
  avro: "Avro",
  protobuf: "Protobuf",
  jsonschema: "JSON Schema",
  iceberg: "Iceberg",
  spark: "Spark and Delta",
  bigquery: "BigQuery",
  parquet: "Parquet",
  odcs: "Data contract (ODCS)",
} satisfies Record<Body<"convertSchema">["to"], string>;

export const DIALECTS = {
  postgresql: "PostgreSQL",
  mysql: "MySQL",
  snowflake: "Snowflake",
  bigquery: "BigQuery",
  redshift: "Redshift",
  spark: "Spark",
  hive: "Hive",
} satisfies Record<Schemas["Dialect"], string>;

export const MODES = {
  BACKWARD: "Backward",
  BACKWARD_TRANSITIVE: "Backward transitive",
  FORWARD: "Forward",
  FORWARD_TRANSITIVE: "Forward transitive",
  FULL: "Full",
  FULL_TRANSITIVE: "Full transitive",
  NONE: "None",
} satisfies Record<Schemas["Mode"], string>;

export const choicesOf = <Key extends string>(names: Record<Key, string>) =>
  Object.entries(names) as [Key, string][];

/** `value` if it is a key of `names`, and else the first. */
export function keyOf<Key extends string>(names: Record<Key, unknown>, value?: string): Key {
  return (value && Object.hasOwn(names, value) ? value : Object.keys(names)[0]) as Key;
}
