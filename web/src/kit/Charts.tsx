import "./charts.css";
import type { ReactNode } from "react";
import { Bar, BarChart, CartesianGrid, Line, LineChart, Tooltip, XAxis, YAxis } from "recharts";
import { Empty } from "./States";
import { count } from "./words";

export interface Series<Day> {
  name: string;
  colour: string;
  value: (day: Day) => number | null | undefined;
}

const dayName = (day: unknown) =>
  new Date(`${day}T00:00:00Z`).toLocaleDateString("en", {
    month: "short",
    day: "numeric",
    timeZone: "UTC",
  });

interface DayChartProps<Day> {
  label: string;
  days: Day[];
  series: Series<Day>[];
  /** Lines of percentages, in place of stacked counts. */
  shares?: boolean;
}

export function DayChart<Day extends { day: string }>({
  label,
  days,
  series,
  shares,
}: DayChartProps<Day>) {
  if (!days.some((day) => series.some(({ value }) => (shares ? value(day) != null : value(day))))) {
    return <Empty title="Nothing in this period" />;
  }
  const Chart = shares ? LineChart : BarChart;
  const axis = { tickLine: false, axisLine: false, tick: { fill: "var(--muted)", fontSize: 12 } };
  const amount = (value: unknown) => `${count(Number(value))}${shares ? "%" : ""}`;
  return (
    <figure className="chart">
      <Chart
        responsive
        data={days}
        aria-label={label}
        width="100%"
        height={210}
        margin={{ top: 8, right: 8 }}
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...axis} dataKey="day" tickFormatter={dayName} minTickGap={36} />
        <YAxis {...axis} width={44} allowDecimals={shares ?? false} tickFormatter={amount} />
        <Tooltip
          isAnimationActive={false}
          cursor={{ fill: "var(--sunken)", stroke: "var(--line)" }}
          labelFormatter={dayName}
          formatter={amount}
          itemStyle={{ color: "var(--text)", padding: 0 }}
          contentStyle={{
            background: "var(--surface)",
            border: "1px solid var(--line)",
            borderRadius: 8,
          }}
        />
        {series.map(({ name, colour, value }) =>
          shares ? (
            <Line
              key={name}
              name={name}
              dataKey={value}
              stroke={colour}
              strokeWidth={2}
              dot={{ r: 2, fill: colour }}
              connectNulls
              isAnimationActive={false}
            />
          ) : (
            <Bar
              key={name}
              name={name}
              dataKey={value}
              fill={colour}
              stackId="all"
              maxBarSize={28}
              isAnimationActive={false}
            />
          ),
        )}
      </Chart>
      <figcaption className="row wrap muted small">
        {series.map(({ name, colour }) => (
          <span key={name} className="platform">
            <span className="dot" style={{ background: colour }} /> {name}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}

const RANKS = 8;

export interface Rank {
  key: string;
  name?: ReactNode;
  value: number;
  colour?: string;
}

/** Named amounts as bars, the largest first. */
export function Ranking({ ranks, empty }: { ranks: Rank[]; empty: string }) {
  if (ranks.length === 0) return <Empty title={empty} />;
  const most = Math.max(1, ...ranks.map((each) => each.value));
  return (
    <ul className="ranking">
      {ranks
        .toSorted((a, b) => b.value - a.value)
        .slice(0, RANKS)
        .map(({ key, name = key, value, colour = "var(--series-1)" }) => (
          <li key={key}>
            <span className="clip">{name}</span>
            <span
              className="bar"
              style={{ width: `${(100 * value) / most}%`, background: colour }}
            />
            <span className="numeric">{count(value)}</span>
          </li>
        ))}
      {ranks.length > RANKS && (
        <li className="muted small">And {count(ranks.length - RANKS)} more</li>
      )}
    </ul>
  );
}
