// What the gate and the readers have to say, in the same form on every page.
import type { Schemas } from "../api/client";
import { Badge, Status } from "./Marks";
import { Notice } from "./States";
import { plural } from "./words";

export type Finding = Schemas["Ruling"]["findings"][number];

export function Severity({ finding }: { finding: Finding }) {
  return finding.exemption ? <Badge>Exempted</Badge> : <Status of={finding.severity} />;
}

export function FindingList({ findings }: { findings: Finding[] }) {
  if (findings.length === 0) return null;
  return (
    <ul className="findings">
      {findings.map((finding) => (
        <li key={`${finding.rule} ${finding.file} ${finding.field} ${finding.message}`}>
          <div className="row wrap">
            <Severity finding={finding} />
            <code className="muted">{finding.rule}</code>
            {finding.field && <code>{finding.field}</code>}
          </div>
          <p>{finding.message}</p>
        </li>
      ))}
    </ul>
  );
}

export function Warnings({ warnings }: { warnings: { path: string; detail: string }[] }) {
  if (warnings.length === 0) return null;
  const lines = new Set(warnings.map(({ path, detail }) => (path ? `${path}: ${detail}` : detail)));
  return (
    <Notice tone="warn" title={plural(lines.size, "warning")}>
      {[...lines].slice(0, 20).map((line) => (
        <p key={line}>{line}</p>
      ))}
    </Notice>
  );
}
