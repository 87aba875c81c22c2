import { useQuery } from "@tanstack/react-query";
import { FilePlus2, GitCompareArrows, Waypoints } from "lucide-react";
import { Link, Navigate, useParams } from "react-router";
import type { Reply } from "../../api/client";
import { outline, storedVersion, type VersionPath } from "../../api/reads";
import {
  ANY_CONTEXT,
  compareLink,
  link,
  parseReference,
  referenceText,
  schemaLink,
} from "../../api/references";
import { useContextOf } from "../../api/useSubject";
import { Code } from "../../kit/Code";
import { CopyButton, Select } from "../../kit/Controls";
import { oneOf, useUrlState } from "../../kit/hooks";
import { Card, Facts, Page, Tabs } from "../../kit/Layout";
import { Badge, Platform, When } from "../../kit/Marks";
import { Warnings } from "../../kit/Ruling";
import { Loaded } from "../../kit/States";
import { phrase, plural } from "../../kit/words";
import { Contracts } from "./Contracts";
import { Convert } from "./Convert";
import { FieldTree } from "./FieldTree";
import { History } from "./History";
import { SchemaRegions } from "./SchemaRegions";

type Version = Reply<"getSchema">;

const TABS = ["fields", "versions", "source", "convert", "contract", "regions"] as const;

function About({ stored }: { stored: Version }) {
  const { governance, tags = [], references = [] } = stored;
  const location = stored.sourceInfo?.location;
  return (
    <Card title="About">
      <Facts
        facts={{
          Owner: governance?.owner,
          Classification: governance?.classification,
          Retention: governance?.retentionDays ? plural(governance.retentionDays, "day") : null,
          Tags: tags.length > 0 && (
            <span className="row wrap">
              {tags.map((tag) => (
                <Link key={tag} to={link("/schemas", { q: `tag:${tag}` })}>
                  <Badge>{tag}</Badge>
                </Link>
              ))}
            </span>
          ),
          "Schema id": <code>{stored.schemaId}</code>,
          Compatibility: phrase(stored.compatibilityMode),
          Context: stored.context,
          Added: stored.createdAt && <When time={stored.createdAt} />,
          "Added by": stored.createdBy,
          Location: typeof location === "string" && <code>{location}</code>,
          "Refers to":
            references.length > 0 &&
            references.map(({ name, subject, version }) => {
              const target = parseReference(subject);
              const to = schemaLink({
                ...target,
                context: target.context ?? stored.context,
                version,
              });
              return (
                <p key={name}>
                  <Link to={to}>
                    {subject}@{version}
                  </Link>
                </p>
              );
            }),
        }}
      />
    </Card>
  );
}

function Details({ path, stored }: { path: VersionPath; stored: Version }) {
  const [state, update] = useUrlState();
  const tab = oneOf(TABS, state.tab);
  const outlined = useQuery(outline(path));
  const { context, subject, version, versions } = stored;
  const [whole, exact] = [
    { context, subject },
    { context, subject, version },
  ];
  const previous = versions.findLast((each) => each < version);

  const panels = {
    fields: (
      <Loaded query={outlined}>
        {({ schemas, contracts, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            {schemas.map((part) => (
              <FieldTree
                key={part.name}
                part={part}
                contract={contracts[0]}
                subject={referenceText(whole)}
              />
            ))}
          </>
        )}
      </Loaded>
    ),
    versions: (
      <Loaded query={outlined}>
        {({ history }) => <History subject={whole} history={history} />}
      </Loaded>
    ),
    source: (
      <Card
        flush
        title="Source form"
        lead={<code>{stored.path}</code>}
        actions={<CopyButton text={stored.schema} />}
      >
        <Code label="Source form" text={stored.schema} format={stored.schemaType} />
      </Card>
    ),
    convert: (
      <Convert
        stored={referenceText(exact)}
        parts={outlined.data?.schemas.map((part) => part.name) ?? []}
      />
    ),
    contract: (
      <Loaded query={outlined}>
        {({ contracts }) => <Contracts subject={exact} contracts={contracts} />}
      </Loaded>
    ),
    regions: (
      <Loaded query={outlined}>
        {({ regions }) => <SchemaRegions stored={stored} route={regions} />}
      </Loaded>
    ),
  };

  return (
    <Page
      title={subject}
      lead={
        <div className="row wrap">
          <Platform name={stored.platform} />
          <Badge>{stored.schemaType}</Badge>
          {version !== versions.at(-1) && <Badge tone="warn">Not the latest version</Badge>}
          {stored.description}
        </div>
      }
      actions={
        <>
          <Select
            inline
            label="Version"
            value={`${version}`}
            choices={versions.toReversed().map((each) => [`${each}`, `Version ${each}`])}
            onChange={(chosen) => update({ version: chosen }, { replace: false })}
          />
          <Link
            className="button"
            to={previous ? compareLink({ ...whole, version: previous }, exact) : compareLink(exact)}
          >
            <GitCompareArrows /> Compare
          </Link>
          <Link className="button" to={link("/lineage", { subject: referenceText(whole) })}>
            <Waypoints /> Lineage
          </Link>
          <Link className="button" to={link("/add", { from: referenceText(exact) })}>
            <FilePlus2 /> New version
          </Link>
        </>
      }
    >
      <Tabs
        label="Parts of the schema"
        tabs={TABS.map((each) => ({
          label: phrase(each),
          to: schemaLink({ ...whole, version: state.version }, each),
          current: each === tab,
          count: each === "versions" ? versions.length : undefined,
        }))}
      />
      <div className="with-aside">
        <div className="stack">{panels[tab]}</div>
        <About stored={stored} />
      </div>
    </Page>
  );
}

function FindContext({ subject }: { subject: string }) {
  const [{ version, tab }] = useUrlState();
  return (
    <Page title={subject}>
      <Loaded query={useContextOf({ subject })}>
        {(context) => <Navigate replace to={schemaLink({ context, subject, version }, tab)} />}
      </Loaded>
    </Page>
  );
}

export function SchemaPage() {
  const { context = "", subject = "" } = useParams();
  const [{ version = "latest" }] = useUrlState();
  const path = { context, subject, version };
  const stored = useQuery({ ...storedVersion(path), enabled: context !== ANY_CONTEXT });
  if (context === ANY_CONTEXT) return <FindContext subject={subject} />;
  if (stored.data) return <Details path={path} stored={stored.data} />;
  return (
    <Page title={subject}>
      <Loaded query={stored}>{() => null}</Loaded>
    </Page>
  );
}
