// What the dashboards and the page of governed writes share.
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { keyOf } from "../../api/choices";
import { api, type Schemas, unwrap } from "../../api/client";
import { DayChart } from "../../kit/Charts";
import { Segments } from "../../kit/Controls";
import { useUrlState } from "../../kit/hooks";
import { Card } from "../../kit/Layout";

export type Analytics = Schemas["Analytics"];

const PERIODS = { "30d": 30, "7d": 7, "90d": 90 };

function usePeriod() {
  const [state, update] = useUrlState();
  return [keyOf(PERIODS, state.period), (period: string) => update({ period })] as const;
}

export function useAnalytics(table?: string) {
  const query = { days: PERIODS[usePeriod()[0]], limit: 1000, table };
  return useQuery({
    queryKey: ["analytics", query],
    queryFn: () => unwrap(api.GET("/analytics", { params: { query } })),
    placeholderData: keepPreviousData,
  });
}

export function Period() {
  const [period, choose] = usePeriod();
  return (
    <Segments
      label="Period"
      value={period}
      onChange={choose}
      choices={[
        ["7d", "7 days"],
        ["30d", "30 days"],
        ["90d", "90 days"],
      ]}
    />
  );
}

export function Evolution({ evolution }: Pick<Analytics, "evolution">) {
  return (
    <Card title="Changes" lead="Subjects and versions added each day">
      <DayChart
        label="Changes each day"
        days={evolution.days}
        series={[
          { name: "New subjects", colour: "var(--series-1)", value: (day) => day.newSubjects },
          { name: "New versions", colour: "var(--series-5)", value: (day) => day.newVersions },
        ]}
      />
    </Card>
  );
}

export function Quality({ quality }: Pick<Analytics, "quality">) {
  const worst = quality.slice(0, 5);
  const days = [...new Set(worst.flatMap((table) => table.days.map(({ day }) => day)))].sort();
  return (
    <Card title="Rows that failed a rule" lead="Their share of each day's governed writes">
      <DayChart
        shares
        label="Failed rows each day"
        days={days.map((day) => ({ day }))}
        series={worst.map((table, index) => ({
          name: table.table,
          colour: `var(--series-${[2, 1, 5, 3, 6][index]})`,
          value: ({ day }) => table.days.find((each) => each.day === day)?.failedPercent,
        }))}
      />
    </Card>
  );
}
