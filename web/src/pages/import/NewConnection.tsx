import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "react-router";
import { api, refreshAll, type Schemas, unwrap } from "../../api/client";
import { Field, Segments } from "../../kit/Controls";
import { Card } from "../../kit/Layout";
import { Loaded, Notice } from "../../kit/States";
import { phrase, plural } from "../../kit/words";

type SourceType = Schemas["SourceType"];
type Setting = SourceType["settings"][number];
type Values = Record<string, string>;

const VARIABLE = "WEIR_SOURCE_";

const titleOf = ({ name }: Setting) =>
  phrase(name.replace(/[A-Z]/g, "_$&")).replace(/\burl\b/i, "URL");

/** A secret is never typed here: only the name of the server's variable that holds it. */
function definitionOf(type: SourceType, values: Values): Schemas["SourceDefinition"] {
  const settings = type.settings.flatMap(({ name, kind }) => {
    const text = values[name]?.trim();
    if (!text) return [];
    if (kind === "secret") return [[name, `\${${text}}`]];
    return [[name, kind === "flag" ? text === "true" : kind === "count" ? Number(text) : text]];
  });
  return {
    name: values.name?.trim() ?? "",
    type: type.type,
    ...Object.fromEntries(settings),
    schedule: values.schedule?.trim() || undefined,
  };
}

function SettingInput({
  setting,
  value,
  onChange,
}: {
  setting: Setting;
  value: string;
  onChange: (value: string) => void;
}) {
  const { kind, help, required } = setting;
  if (kind === "flag") {
    return (
      <Field label={titleOf(setting)} hint={help}>
        <select value={value} onChange={(event) => onChange(event.target.value)}>
          <option value="">Default</option>
          <option value="true">On</option>
          <option value="false">Off</option>
        </select>
      </Field>
    );
  }
  const secret = kind === "secret" && {
    pattern: `${VARIABLE}\\w+`,
    placeholder: `${VARIABLE}…`,
    title: `The name of a variable that starts with ${VARIABLE}`,
  };
  return (
    <Field
      label={`${titleOf(setting)}${secret ? " variable" : ""}${required ? " *" : ""}`}
      hint={help}
    >
      <input
        {...secret}
        type={kind === "count" ? "number" : "text"}
        required={required}
        autoComplete="off"
        spellCheck={false}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </Field>
  );
}

function Form({ type, onSaved }: { type: SourceType; onSaved: (name: string) => void }) {
  const [values, setValues] = useState<Values>({});
  const body = definitionOf(type, values);
  const test = useMutation({ mutationFn: () => unwrap(api.POST("/sources/test", { body })) });
  const save = useMutation({
    mutationFn: () => unwrap(api.POST("/sources", { body })),
    onSuccess: ({ result }) => {
      refreshAll();
      if (result !== "proposed") onSaved(body.name);
    },
  });
  const settings: Setting[] = [
    { name: "name", kind: "text", required: true, help: "What weir.yaml and reports call it" },
    ...type.settings.filter(({ kind }) => kind !== "path"),
    {
      name: "schedule",
      kind: "text",
      required: false,
      help: "When to scan, as cron has it: 0 * * * *",
    },
  ];
  const problem = save.error?.message ?? test.error?.message ?? test.data?.error;

  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault();
        test.mutate();
      }}
    >
      <div className="form-grid">
        {settings.map((setting) => (
          <SettingInput
            key={setting.name}
            setting={setting}
            value={values[setting.name] ?? ""}
            onChange={(value) => {
              test.reset();
              save.reset();
              setValues({ ...values, [setting.name]: value });
            }}
          />
        ))}
      </div>
      {problem && (
        <Notice tone="bad" title="That did not work">
          {problem}
        </Notice>
      )}
      {test.data?.reachable && (
        <Notice tone="good" title={`Connected in ${test.data.milliseconds} ms`}>
          {test.data.children.length > 0 &&
            `${plural(test.data.children.length, "catalog")}: ${test.data.children.slice(0, 12).join(", ")}`}
        </Notice>
      )}
      {save.data?.result === "proposed" && (
        <Notice tone="info" title="Proposed">
          It can be used once <code>{save.data.branch}</code> is merged.
        </Notice>
      )}
      <div className="row end">
        <Link className="button" to="/import">
          Cancel
        </Link>
        <button
          type="submit"
          className={test.data?.reachable ? "button" : "button primary"}
          disabled={test.isPending}
        >
          {test.isPending ? "Testing…" : "Test the connection"}
        </button>
        <button
          type="button"
          className="button primary"
          disabled={!test.data?.reachable || !save.isIdle}
          onClick={() => save.mutate()}
        >
          Save and continue
        </button>
      </div>
    </form>
  );
}

export function NewConnection({ onSaved }: { onSaved: (name: string) => void }) {
  const [chosen, setChosen] = useState<string>();
  const known = useQuery({
    queryKey: ["source-types"],
    queryFn: () => unwrap(api.GET("/source-types")),
  });
  return (
    <Card
      title="Add a connection"
      lead="It is committed to weir.yaml. A secret stays in the server's environment: give only its variable's name."
    >
      <Loaded query={known}>
        {({ types: all }) => {
          // The server reads no file that a request names, so such a source is defined in Git.
          const types = all.filter(
            ({ settings }) => !settings.some(({ kind, required }) => kind === "path" && required),
          );
          const type = types.find((each) => each.type === chosen) ?? types[0];
          return (
            type && (
              <>
                <Segments
                  look="chips"
                  label="Kind of source"
                  value={type.type}
                  choices={types.map((each) => [each.type, each.title])}
                  onChange={setChosen}
                />
                <Form key={type.type} type={type} onSaved={onSaved} />
              </>
            )
          );
        }}
      </Loaded>
    </Card>
  );
}
