import "./styles/theme.css";
import "./styles/shell.css";
import "./styles/kit.css";
import "./styles/controls.css";
import "./styles/pages.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { BrowserRouter } from "react-router";
import { queries } from "./api/client";
import { Session } from "./session/Session";
import { applySavedTheme } from "./shell/theme";
import { Views } from "./shell/Views";

applySavedTheme();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      {/* Inputs keep their value in the URL, so a navigation must render at once. */}
      <BrowserRouter basename="/ui" useTransitions={false}>
        <Session>
          <Views />
        </Session>
      </BrowserRouter>
    </QueryClientProvider>
  </StrictMode>,
);
