import { useQuery } from "@tanstack/react-query";
import { useVirtualizer } from "@tanstack/react-virtual";
import { FilePlus2, Fingerprint, Search as SearchIcon, SearchX } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import { Link } from "react-router";
import { type Found, type Search, search } from "../../api/reads";
import { schemaLink } from "../../api/references";
import { Segments, Toggle } from "../../kit/Controls";
import { useSettled, useUrlState } from "../../kit/hooks";
import { Page } from "../../kit/Layout";
import { Badge, None, Platform, When } from "../../kit/Marks";
import { Empty, Loaded, Notice } from "../../kit/States";
import { count, plural, sum } from "../../kit/words";

const PAGE = 100;
const ROW_HEIGHT = 56;

const pageOf = (filter: Search, index: number) =>
  search({ ...filter, offset: index - (index % PAGE), limit: PAGE });

function Summary({ found }: { found: Found }) {
  if (found.error) return <span className="ink-bad">{found.error}</span>;
  if (found.fieldsFound.length === 0) return found.description ?? plural(found.fields, "field");
  return found.fieldsFound.map((path) => <mark key={path}>{path}</mark>);
}

// Each row asks for its own page of results, so only what is scrolled to is ever fetched.
function Row({ filter, index }: { filter: Search; index: number }) {
  const page = useQuery(pageOf(filter, index));
  const found = page.data?.results[index % PAGE];
  if (!found) return <div className="schema-row muted">{page.error?.message ?? "Loading…"}</div>;
  const { context, subject } = found;
  return (
    <Link className="schema-row" to={schemaLink({ context, subject })}>
      <div className="clip">
        <div className="row">
          <strong className="clip">{subject}</strong>
          {!["default", found.platform].includes(context) && (
            <Badge title="Context">{context}</Badge>
          )}
          {found.piiFields > 0 && (
            <Badge tone="pii">
              <Fingerprint /> {found.piiFields} PII
            </Badge>
          )}
          {found.breaking && <Badge tone="bad">Breaking</Badge>}
        </div>
        <div className="muted small clip">
          <Summary found={found} />
        </div>
      </div>
      <Platform name={found.platform} />
      <span className="clip">{found.owner ?? <None />}</span>
      <span className="row clip">
        {found.tags.slice(0, 2).map((tag) => (
          <Badge key={tag}>{tag}</Badge>
        ))}
      </span>
      <span className="numeric">v{found.version}</span>
      <span className="numeric muted">
        <When time={found.createdAt} />
      </span>
    </Link>
  );
}

function Results({ filter, total }: { filter: Search; total: number }) {
  const frame = useRef<HTMLDivElement>(null);
  const rows = useVirtualizer({
    count: total,
    getScrollElement: () => frame.current,
    estimateSize: () => ROW_HEIGHT,
    overscan: 8,
  });
  const asked = JSON.stringify(filter);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a new search starts at the top
  useEffect(() => void frame.current?.scrollTo(0, 0), [asked]);

  return (
    <div className="schema-rows" ref={frame}>
      <div className="schema-row heading" aria-hidden="true">
        <span>Subject</span>
        <span>Platform</span>
        <span>Owner</span>
        <span>Tags</span>
        <span className="numeric">Version</span>
        <span className="numeric">Changed</span>
      </div>
      <ul aria-label="Schemas" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => (
          <li
            key={index}
            aria-posinset={index + 1}
            aria-setsize={total}
            style={{ top: start, height: ROW_HEIGHT }}
          >
            <Row filter={filter} index={index} />
          </li>
        ))}
      </ul>
    </div>
  );
}

/** The arrow keys lead from the search box down the list, and back. */
function moveFocus(event: KeyboardEvent<HTMLElement>) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const stops = [
    ...event.currentTarget.querySelectorAll<HTMLElement>("[type=search], a.schema-row"),
  ];
  const at = stops.indexOf(event.target as HTMLElement);
  if (!step || at < 0) return;
  event.preventDefault();
  stops[at + step]?.focus();
}

export function SchemaList() {
  const [{ q = "", platform = "", pii }, update] = useUrlState();
  const filter = { q: useSettled(q, 60), platform, pii: Boolean(pii) };
  const first = useQuery(pageOf(filter, 0));
  const platforms = first.data?.platforms ?? [];
  const box = useRef<HTMLInputElement>(null);
  useEffect(() => {
    const onKey = (event: globalThis.KeyboardEvent) => {
      if (event.key !== "/" || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      box.current?.focus();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  const counted = (size: number) => <span className="count">{count(size)}</span>;

  return (
    <Page
      fill
      title="Schemas"
      lead={
        <span role="status">{first.data ? plural(first.data.total, "subject") : "\u00a0"}</span>
      }
      actions={
        <Link className="button primary" to="/add">
          <FilePlus2 /> Add a schema
        </Link>
      }
    >
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only hears its controls' keys */}
      <div className="stack grow" onKeyDown={moveFocus}>
        <div className="row wrap">
          <div className="search large grow">
            <SearchIcon />
            <input
              ref={box}
              type="search"
              aria-label="Search schemas"
              placeholder="Search subjects, fields and tags, or try field:email"
              spellCheck={false}
              value={q}
              onChange={(event) => update({ q: event.target.value })}
            />
            {!q && <kbd>/</kbd>}
          </div>
          <Toggle
            label="With personal data"
            checked={filter.pii}
            onChange={(on) => update({ pii: on ? "true" : "" })}
          />
        </div>
        <Segments
          label="Platform"
          look="chips"
          value={platform}
          onChange={(name) => update({ platform: name })}
          choices={[
            ["", <>All platforms {counted(sum(platforms, (each) => each.count))}</>],
            ...platforms.map(
              (each) =>
                [
                  each.name,
                  <>
                    <Platform name={each.name} /> {counted(each.count)}
                  </>,
                ] as const,
            ),
          ]}
        />
        {first.data?.indexing && (
          <Notice tone="info">
            The server is still reading the store. More results will appear.
          </Notice>
        )}
        <div className="card grow">
          <Loaded query={first}>
            {({ total, indexing }) => {
              if (total > 0 || indexing) return <Results filter={filter} total={total} />;
              return platforms.length > 0 ? (
                <Empty icon={SearchX} title="No schema matches">
                  Try fewer words, or another platform.
                </Empty>
              ) : (
                <Empty title="The store has no schemas yet">
                  <Link to="/import">Import a catalog</Link>, or <Link to="/add">add a schema</Link>
                  .
                </Empty>
              );
            }}
          </Loaded>
        </div>
      </div>
    </Page>
  );
}
