import type { UseQueryResult } from "@tanstack/react-query";
import {
  CircleAlert,
  CircleCheck,
  Inbox,
  Info,
  type LucideIcon,
  TriangleAlert,
} from "lucide-react";
import { Component, type ReactNode } from "react";

export function Loading({ what = "Loading" }: { what?: string }) {
  return (
    <div className="state" role="status" aria-busy="true">
      <span className="spinner" />
      <p className="muted">{what}…</p>
    </div>
  );
}

interface EmptyProps {
  title: string;
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, children }: EmptyProps) {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children && <div className="muted">{children}</div>}
    </div>
  );
}

export function Failure({ error, retry }: { error: Error; retry: () => unknown }) {
  return (
    <div className="state" role="alert">
      <span className="state-icon tone-bad">
        <CircleAlert />
      </span>
      <strong>This could not be shown</strong>
      <p className="muted">{error.message}</p>
      <button type="button" className="button" onClick={() => retry()}>
        Try again
      </button>
    </div>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data>;
  what?: string;
  children: (data: Data) => ReactNode;
}

/** Its children once the query has its data; until then, or instead, why not. */
export function Loaded<Data>({ query, what, children }: LoadedProps<Data>) {
  if (query.error) return <Failure error={query.error} retry={query.refetch} />;
  return query.data === undefined ? <Loading what={what} /> : children(query.data);
}

const NOTICE_ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info };

interface NoticeProps {
  tone: keyof typeof NOTICE_ICONS;
  title?: string;
  children?: ReactNode;
}

export function Notice({ tone, title, children }: NoticeProps) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div>
        {title && <strong>{title}</strong>}
        {children && <div>{children}</div>}
      </div>
    </div>
  );
}

/** Keeps a fault in one view, or a script that an upgrade has removed, from blanking the page. */
export class Boundary extends Component<{ children: ReactNode }, { error?: Error }> {
  state: { error?: Error } = {};

  static getDerivedStateFromError(error: Error) {
    return { error };
  }

  render() {
    const { error } = this.state;
    return error ? <Failure error={error} retry={() => location.reload()} /> : this.props.children;
  }
}
