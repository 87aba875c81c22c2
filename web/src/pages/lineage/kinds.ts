import {
  AppWindow,
  Braces,
  Columns3,
  Globe,
  type LucideIcon,
  Plug,
  Radio,
  Table2,
  Workflow,
} from "lucide-react";
import type { Schemas } from "../../api/client";

export const KINDS: Record<
  Schemas["GraphLabel"],
  { title: string; icon: LucideIcon; colour: string }
> = {
  KafkaTopic: { title: "Topic", icon: Radio, colour: "var(--series-1)" },
  Table: { title: "Table", icon: Table2, colour: "var(--series-2)" },
  Transformation: { title: "Job", icon: Workflow, colour: "var(--series-3)" },
  Api: { title: "API", icon: Plug, colour: "var(--series-4)" },
  Application: { title: "Application", icon: AppWindow, colour: "var(--series-5)" },
  Schema: { title: "Schema", icon: Braces, colour: "var(--series-6)" },
  Region: { title: "Region", icon: Globe, colour: "var(--series-4)" },
  Field: { title: "Field", icon: Columns3, colour: "var(--series-6)" },
};
