import type { ReactNode } from "react";
import { Link } from "react-router";
import type { Tone } from "./Marks";

interface Frame {
  title: string;
  lead?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

/** With `fill` it takes the window's height, and its content scrolls by itself. */
export function Page({ title, lead, actions, children, fill }: Frame & { fill?: boolean }) {
  return (
    <div className={fill ? "page fill" : "page"}>
      <title>{`${title} · Weir`}</title>
      <div className="page-head">
        <div>
          <h1>{title}</h1>
          {lead && <div className="lead">{lead}</div>}
        </div>
        {actions && <div className="row wrap">{actions}</div>}
      </div>
      {children}
    </div>
  );
}

/** With `flush` its content reaches the edges, as a table should. */
export function Card({ title, lead, actions, children, flush }: Frame & { flush?: boolean }) {
  return (
    <section className="card" aria-label={title}>
      <div className="card-head">
        <div>
          <h2>{title}</h2>
          {lead && <div className="muted small">{lead}</div>}
        </div>
        {actions && <div className="row wrap">{actions}</div>}
      </div>
      <div className={flush ? "card-body flush" : "card-body"}>{children}</div>
    </section>
  );
}

interface StatProps {
  label: string;
  value: ReactNode;
  note?: ReactNode;
  tone?: Tone;
  to?: string;
}

export function Stat({ label, value, note, tone = "plain", to }: StatProps) {
  const content = (
    <>
      <span className="muted">{label}</span>
      <strong className={`ink-${tone}`}>{value}</strong>
      {note && <span className="muted small">{note}</span>}
    </>
  );
  return to ? (
    <Link className="card stat" to={to}>
      {content}
    </Link>
  ) : (
    <div className="card stat">{content}</div>
  );
}

/** Pairs of a name and a value. Those without a value are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className="facts">
      {Object.entries(facts)
        .filter(([, value]) => value || value === 0)
        .map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
    </dl>
  );
}

export function Tabs({
  label,
  tabs,
}: {
  label: string;
  tabs: { label: string; to: string; current: boolean; count?: number }[];
}) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map((tab) => (
        <Link key={tab.label} to={tab.to} aria-current={tab.current ? "page" : undefined}>
          {tab.label}
          {tab.count !== undefined && <span className="count">{tab.count}</span>}
        </Link>
      ))}
    </nav>
  );
}
