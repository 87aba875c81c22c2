import {
  Activity,
  ChartColumn,
  Database,
  FilePlus2,
  GitBranch,
  GitCompareArrows,
  GitPullRequest,
  Globe,
  Import,
  LogOut,
  type LucideIcon,
  Monitor,
  Moon,
  Radar,
  ShieldAlert,
  Sun,
  Waypoints,
} from "lucide-react";
import { Suspense, useEffect, useRef, useState } from "react";
import { Link, NavLink, Outlet, useLocation } from "react-router";
import { Boundary, Loading, Notice } from "../kit/States";
import { shortCommit } from "../kit/words";
import { signOut, useCaller } from "../session/Session";
import { JumpTo } from "./JumpTo";
import mark from "./mark.svg";
import { savedTheme, saveTheme, THEMES } from "./theme";

const SECTIONS: Record<string, [path: string, label: string, icon: LucideIcon][]> = {
  Explore: [
    ["/dashboards", "Dashboards", ChartColumn],
    ["/schemas", "Schemas", Database],
    ["/compare", "Compare", GitCompareArrows],
    ["/lineage", "Lineage", Waypoints],
  ],
  Change: [
    ["/add", "Add a schema", FilePlus2],
    ["/import", "Import", Import],
    ["/approvals", "Approvals", GitPullRequest],
  ],
  Govern: [
    ["/findings", "Policy findings", ShieldAlert],
    ["/drift", "Drift", Radar],
    ["/regions", "Regions", Globe],
    ["/writes", "Governed writes", Activity],
  ],
};

const THEME_ICONS = { system: Monitor, light: Sun, dark: Moon };

function ThemeSwitch() {
  const [chosen, setChosen] = useState(savedTheme);
  return (
    <fieldset className="segments" aria-label="Theme">
      {THEMES.map((theme) => {
        const Icon = THEME_ICONS[theme];
        const choose = () => {
          saveTheme(theme);
          setChosen(theme);
        };
        return (
          <button
            key={theme}
            type="button"
            title={`Theme: ${theme}`}
            aria-label={`Theme: ${theme}`}
            aria-pressed={theme === chosen}
            onClick={choose}
          >
            <Icon />
          </button>
        );
      })}
    </fieldset>
  );
}

function Account() {
  const caller = useCaller();
  return (
    <div className="account">
      <p className="row muted small" title={`Serving commit ${caller.commit}`}>
        <GitBranch /> {caller.branch} <code>{shortCommit(caller.commit)}</code>
      </p>
      <div className="row spread">
        <div className="clip">
          <strong>{caller.name ?? "Local access"}</strong>
          <p className="muted small">{caller.role}</p>
        </div>
        {caller.name && (
          <button
            type="button"
            className="icon-button"
            title="Sign out"
            aria-label="Sign out"
            onClick={signOut}
          >
            <LogOut />
          </button>
        )}
      </div>
      <ThemeSwitch />
    </div>
  );
}

export function Shell() {
  const { stale } = useCaller();
  const { pathname } = useLocation();
  const main = useRef<HTMLElement>(null);
  const shown = useRef(pathname);
  // As loading a page would, so that the keyboard and a screen reader start at the new view.
  useEffect(() => {
    if (shown.current === pathname) return;
    shown.current = pathname;
    main.current?.scrollTo(0, 0);
    main.current?.focus();
  }, [pathname]);

  return (
    <div className="shell">
      <a className="skip button" href="#view">
        Skip to the content
      </a>
      <header className="sidebar">
        <Link to="/schemas" className="brand">
          <img src={mark} alt="" width={28} height={28} /> Weir
        </Link>
        <JumpTo />
        <nav aria-label="Main">
          {Object.entries(SECTIONS).map(([section, items]) => (
            <div key={section}>
              <p className="eyebrow">{section}</p>
              {items.map(([path, label, Icon]) => (
                <NavLink key={path} to={path}>
                  <Icon /> {label}
                </NavLink>
              ))}
            </div>
          ))}
        </nav>
        <Account />
      </header>
      <main id="view" ref={main} tabIndex={-1}>
        {stale && (
          <Notice tone="warn">
            The server cannot follow its branch, and shows its last good commit.
          </Notice>
        )}
        <Boundary key={pathname}>
          <Suspense fallback={<Loading />}>
            <Outlet />
          </Suspense>
        </Boundary>
      </main>
    </div>
  );
}
