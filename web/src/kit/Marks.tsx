// Small marks within a line of text.
import type { ReactNode } from "react";
import { Link } from "react-router";
import { parseReference, schemaLink } from "../api/references";
import { ago, phrase } from "./words";

export type Tone = "plain" | "good" | "warn" | "bad" | "info" | "pii";

export function Badge({
  tone = "plain",
  title,
  children,
}: {
  tone?: Tone;
  title?: string;
  children: ReactNode;
}) {
  return (
    <span className={`badge tone-${tone}`} title={title}>
      {children}
    </span>
  );
}

const STATES: Partial<Record<Tone, string[]>> = {
  good: ["in_sync", "succeeded", "committed", "added", "live", "resolved", "sent", "approved"],
  warn: [
    "warning",
    "medium",
    "missing",
    "extra",
    "out_of_sync",
    "drifted",
    "partial",
    "open",
    "unknown",
    "ahead",
    "dropped",
    "quarantine",
  ],
  bad: [
    "error",
    "breaking",
    "conflict",
    "failed",
    "unreachable",
    "rejected",
    "reject",
    "refused",
    "deleted",
  ],
  info: [
    "low",
    "running",
    "queued",
    "changed",
    "updated",
    "proposed",
    "recorded",
    "observed",
    "pending",
  ],
};

/** One of the API's words for a state, in the colour that it has on every page. */
export function Status({ of }: { of: string }) {
  const tone = Object.entries(STATES).find(([, states]) => states.includes(of.toLowerCase()))?.[0];
  return <Badge tone={tone as Tone | undefined}>{phrase(of)}</Badge>;
}

const PLATFORMS: Record<string, [title: string, series: number]> = {
  kafka: ["Kafka", 1],
  "unity-catalog": ["Unity Catalog", 2],
  delta: ["Delta", 3],
  iceberg: ["Iceberg", 4],
  postgresql: ["PostgreSQL", 5],
  snowflake: ["Snowflake", 4],
  bigquery: ["BigQuery", 5],
  mysql: ["MySQL", 3],
  mongodb: ["MongoDB", 6],
  redshift: ["Redshift", 2],
  hive: ["Hive", 3],
  glue: ["AWS Glue", 6],
  "glue-schemas": ["Glue schemas", 6],
  openapi: ["OpenAPI", 6],
  graphql: ["GraphQL", 2],
};

export const platformTitle = (name: string) => PLATFORMS[name]?.[0] ?? phrase(name);
export const platformColour = (name: string) => `var(--series-${PLATFORMS[name]?.[1] ?? 6})`;

export function Platform({ name }: { name: string }) {
  return (
    <span className="platform">
      <span className="dot" style={{ background: platformColour(name) }} />
      {platformTitle(name)}
    </span>
  );
}

export function When({ time }: { time?: string | null }) {
  if (!time) return <None />;
  return (
    <time className="nowrap" dateTime={time} title={time}>
      {ago(time)}
    </time>
  );
}

export const None = () => <span className="muted">–</span>;

/** `name` is a subject as reports spell it. */
export function SubjectLink({ name, tab }: { name: string; tab?: string }) {
  return (
    <Link className="name" to={schemaLink(parseReference(name), tab)}>
      {name}
    </Link>
  );
}

export function Meter({ part, whole }: { part: number; whole: number }) {
  return (
    <span className="meter" style={{ color: `var(--series-${part === whole ? 1 : 3})` }}>
      <span style={{ width: `${whole > 0 ? (100 * part) / whole : 0}%` }} />
    </span>
  );
}
