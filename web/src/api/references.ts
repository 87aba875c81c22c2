// `[:.context:]subject[@version]`, and the URLs of the views that take one.

export interface Reference {
  context?: string;
  subject: string;
  version?: number | string;
}

export function parseReference(text: string): Reference {
  const [, context, subject = text, version] =
    /^(?::\.([^:]*):)?(.*?)(?:@([1-9]\d*|latest))?$/s.exec(text) ?? [];
  return { context, subject, version };
}

export function referenceText({ context, subject, version }: Reference): string {
  return `${context ? `:.${context}:` : ""}${subject}${version ? `@${version}` : ""}`;
}

export function link(path: string, query: Record<string, string | number | undefined>): string {
  const given = Object.entries(query).flatMap(([key, value]) => (value ? [[key, `${value}`]] : []));
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

/** Reports leave out a subject's usual context. The page that "-" leads to looks it up. */
export const ANY_CONTEXT = "-";

export function schemaLink({ context, subject, version }: Reference, tab?: string): string {
  const path = [context ?? ANY_CONTEXT, subject].map(encodeURIComponent).join("/");
  return link(`/schemas/${path}`, { version, tab });
}

export function compareLink(before: Reference, after?: Reference): string {
  return link("/compare", { old: referenceText(before), new: after && referenceText(after) });
}
