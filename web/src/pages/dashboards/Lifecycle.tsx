import { Link } from "react-router";
import { type Reference, schemaLink } from "../../api/references";
import { DayChart, Ranking } from "../../kit/Charts";
import { Card, Stat } from "../../kit/Layout";
import { Platform, platformColour, When } from "../../kit/Marks";
import { Empty } from "../../kit/States";
import { Table } from "../../kit/Table";
import { count } from "../../kit/words";
import { type Analytics, Evolution } from "./analytics";

const named = (each: Reference, tab?: string) => (
  <Link className="name" to={schemaLink(each, tab)}>
    {each.subject}
  </Link>
);

export function Lifecycle({ analytics: { evolution, breaks, usage } }: { analytics: Analytics }) {
  return (
    <>
      <div className="stats">
        <Stat label="New subjects" value={count(evolution.newSubjects)} note="In this period" />
        <Stat
          label="New versions"
          value={count(evolution.newVersions)}
          note={`${count(evolution.perWeek)} a week`}
        />
        <Stat
          label="Compatibility breaks"
          value={count(breaks.total)}
          note={`${count(breaks.perWeek)} a week`}
        />
        <Stat
          label="In use"
          value={count(usage.used)}
          note={`${count(usage.neverObserved)} more never observed`}
        />
        <Stat
          label="Dead"
          value={count(usage.dead)}
          tone={usage.dead ? "warn" : "plain"}
          note={`Unused for ${usage.unusedDays} days`}
        />
      </div>
      <div className="columns">
        <Evolution evolution={evolution} />
        <Card title="Compatibility breaks" lead="By where they were met">
          <DayChart
            label="Breaks each day"
            days={breaks.days}
            series={[
              {
                name: "Found in a source",
                colour: "var(--series-2)",
                value: (day) => day.imported,
              },
              {
                name: "Refused by the server",
                colour: "var(--series-3)",
                value: (day) => day.api + day.registry,
              },
              { name: "Stopped at the gate", colour: "var(--series-6)", value: (day) => day.gate },
            ]}
          />
        </Card>
        <Card title="Most changed" lead="New versions in this period">
          <Ranking
            empty="No subject has changed"
            ranks={evolution.subjects.map((each) => ({
              key: `${each.context}:${each.subject}`,
              name: named(each, "versions"),
              value: each.newVersions,
              colour: platformColour(each.platform),
            }))}
          />
        </Card>
        <Card flush title="Dead schemas" lead="Seen in use once, but not lately">
          <Table
            label="Dead schemas"
            rows={usage.deadSubjects}
            step={8}
            empty={<Empty title="None is known to be dead" />}
            columns={[
              { title: "Subject", cell: (each) => named(each) },
              { title: "Platform", cell: (each) => <Platform name={each.platform} /> },
              {
                title: "Last used",
                numeric: true,
                cell: (each) => <When time={each.lastUsedAt} />,
              },
            ]}
          />
        </Card>
      </div>
    </>
  );
}
