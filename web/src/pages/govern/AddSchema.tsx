import { keepPreviousData, useMutation, useQuery } from "@tanstack/react-query";
import { ListChecks } from "lucide-react";
import { useState } from "react";
import { Link } from "react-router";
import { choicesOf, MODES } from "../../api/choices";
import { api, type Body, type Reply, refreshAll, type Schemas, unwrap } from "../../api/client";
import { storedVersion } from "../../api/reads";
import { parseReference, referenceText, schemaLink } from "../../api/references";
import { Code } from "../../kit/Code";
import { Field, Select } from "../../kit/Controls";
import { useSettled, useUrlState } from "../../kit/hooks";
import { Card, Page } from "../../kit/Layout";
import { FindingList } from "../../kit/Ruling";
import { Empty, Loaded, Notice } from "../../kit/States";
import { shortCommit } from "../../kit/words";
import { useMay } from "../../session/Session";
import { FieldTree } from "../browse/FieldTree";

type Version = Reply<"getSchema">;
type NewVersion = Body<"addSchema">;

function draftOf(stored?: Version) {
  const context = stored?.context === "default" ? undefined : stored?.context;
  return {
    subject: stored ? referenceText({ context, subject: stored.subject }) : "",
    schema: stored?.schema ?? "",
    description: "",
    owner: stored?.governance?.owner ?? "",
    classification: stored?.governance?.classification ?? "",
    tags: stored?.tags?.join(", ") ?? "",
    mode: "" as Schemas["Mode"] | "",
  };
}
type Draft = ReturnType<typeof draftOf>;

function bodyOf(draft: Draft, from?: Version): NewVersion {
  const given = (text: string) => text.trim() || undefined;
  const governance = { owner: given(draft.owner), classification: given(draft.classification) };
  return {
    subject: draft.subject.trim(),
    schema: draft.schema,
    description: given(draft.description),
    tags: draft.tags.split(",").flatMap((tag) => given(tag) ?? []),
    governance: governance.owner || governance.classification ? governance : undefined,
    compatibilityMode: draft.mode || undefined,
    references: from?.references?.map((each) => ({
      ...each,
      subject: referenceText({
        ...parseReference(each.subject),
        context: parseReference(each.subject).context ?? from.context,
      }),
    })),
  };
}

function Forecast({ check }: { check: Reply<"checkSchema"> }) {
  const label = `${check.subject}@${check.version}`;
  return {
    committed: (
      <Notice tone="good" title="Ready to commit">
        It would be {label}, with the id {check.schemaId}.
      </Notice>
    ),
    proposed: (
      <Notice tone="info" title="Ready to propose">
        {label} would go on a branch, to be approved and merged.
      </Notice>
    ),
    unchanged: (
      <Notice tone="info" title="Nothing new">
        The store has this as {label}.
      </Notice>
    ),
    refused: (
      <Notice tone="bad" title="This would be refused">
        Mend the errors below.
      </Notice>
    ),
  }[check.result];
}

function Receipt({ written }: { written: Reply<"addSchema"> }) {
  const label = `${written.subject}@${written.version}`;
  if (written.result === "proposed") {
    return (
      <Notice tone="good" title={`Proposed ${label}`}>
        It is on the branch <code>{written.branch}</code>.{" "}
        <Link to="/approvals">See what it waits for</Link>.
      </Notice>
    );
  }
  return (
    <Notice
      tone="good"
      title={written.commit ? `Committed ${shortCommit(written.commit)}` : "Nothing new"}
    >
      <Link to={schemaLink(written)}>Open {label}</Link>, whose id is {written.schemaId}.
    </Notice>
  );
}

function Form({ from }: { from?: Version }) {
  const mayEdit = useMay("editor");
  const [draft, setDraft] = useState(() => draftOf(from));
  const body = bodyOf(draft, from);
  const typed = JSON.stringify(body);
  const settled = useSettled(typed, 300);
  const isFilled = Boolean(body.subject && draft.schema.trim());
  const check = useQuery({
    queryKey: ["check", settled],
    queryFn: ({ signal }) =>
      unwrap(api.POST("/schemas/check", { body: JSON.parse(settled) as NewVersion, signal })),
    enabled: isFilled && settled === typed,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const add = useMutation({
    mutationFn: () => unwrap(api.POST("/schemas", { body })),
    onSettled: refreshAll,
  });
  const edit = (changes: Partial<Draft>) => {
    add.reset();
    setDraft((before) => ({ ...before, ...changes }));
  };
  const input = (key: Exclude<keyof Draft, "mode">, label: string, placeholder: string) => (
    <Field label={label}>
      <input
        value={draft[key]}
        placeholder={placeholder}
        spellCheck={false}
        onChange={(event) => edit({ [key]: event.target.value })}
      />
    </Field>
  );

  const checked = isFilled ? check.data : undefined;
  const error = isFilled ? (add.error ?? check.error) : null;
  const line = Number(/\bline (\d+)/.exec(error?.message ?? "")?.[1]);
  const isReady =
    settled === typed &&
    !check.isFetching &&
    add.isIdle &&
    ["committed", "proposed"].includes(checked?.result ?? "");

  return (
    <div className="with-aside wide">
      <div className="stack">
        <div className="card form-grid">
          {input("subject", "Subject", "orders-value")}
          {input("description", "Description", "What this version is for")}
          <Select
            label="Compatibility"
            value={draft.mode}
            choices={[["", "As the subject has it"], ...choicesOf(MODES)]}
            onChange={(mode) => edit({ mode })}
          />
          {input("owner", "Owner", "A team")}
          {input("classification", "Classification", "internal")}
          {input("tags", "Tags", "Separated by commas")}
        </div>
        <Card
          flush
          title="Schema"
          lead={checked ? `Read as ${checked.format}` : "The format is detected."}
        >
          <Code
            label="Schema text"
            hint="Paste or type Avro, Protobuf or JSON Schema"
            text={draft.schema}
            format={checked?.format}
            problem={error && line ? { line, message: error.message } : undefined}
            onChange={(schema) => edit({ schema })}
          />
        </Card>
      </div>
      <div className="stack">
        <Card
          title="Checks"
          lead="Syntax, compatibility and policies, as you type."
          actions={
            <button
              type="button"
              className="button primary"
              disabled={!mayEdit || !isReady}
              onClick={() => add.mutate()}
            >
              {checked?.result === "proposed" ? "Propose" : "Commit"}
            </button>
          }
        >
          {!mayEdit && (
            <Notice tone="info">You can try a schema here. Adding it needs the role editor.</Notice>
          )}
          {error && (
            <Notice tone="bad" title="This cannot be added">
              {error.message}
            </Notice>
          )}
          {add.data && <Receipt written={add.data} />}
          {checked && !error && !add.data && (
            <>
              <Forecast check={checked} />
              <FindingList findings={checked.ruling.findings} />
            </>
          )}
          {!checked && !error && (
            <Empty icon={ListChecks} title="Nothing to check yet">
              Give a subject and a schema.
            </Empty>
          )}
        </Card>
        {checked?.schemas.map((part) => (
          <FieldTree key={part.name} part={part} />
        ))}
      </div>
    </div>
  );
}

export function AddSchema() {
  const [{ from }] = useUrlState();
  const { context = "default", subject, version = "latest" } = parseReference(from ?? "");
  const start = useQuery({
    ...storedVersion({ context, subject, version: `${version}` }),
    enabled: Boolean(from),
  });
  return (
    <Page
      title={from ? `New version of ${subject}` : "Add a schema"}
      lead="Nothing is written until you commit."
    >
      {from ? (
        <Loaded query={start}>{(stored) => <Form key={from} from={stored} />}</Loaded>
      ) : (
        <Form />
      )}
    </Page>
  );
}
