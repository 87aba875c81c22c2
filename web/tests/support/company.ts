// The demo's company, served by the real weir. All the tests share one, and each changes its own subjects.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";

export const ROOT = `${import.meta.dirname}/../../..`;

/** Starts a program, and waits until what it has printed matches `ready`. */
async function start(command: string, args: string[], ready: RegExp) {
  const child = spawn(command, args, { stdio: ["ignore", "pipe", "inherit"] });
  const exited = once(child, "exit");
  let printed = "";
  for await (const line of createInterface(child.stdout)) {
    printed += `${line}\n`;
    const found = ready.exec(printed)?.groups;
    if (!found) continue;
    const stop = async () => {
      child.kill();
      await exited;
    };
    return { url: found.url as string, found, [Symbol.asyncDispose]: stop };
  }
  throw new Error(`${command} ended early:\n${printed}`);
}

export const serve = (...args: string[]) =>
  start("weir", ["serve", "--port", "0", ...args], /Serving on (?<url>\S+)/);

export async function startCompany() {
  const folder = mkdtempSync(`${tmpdir()}/weir-web-`);
  const args = [
    `${ROOT}/examples/company/serve.py`,
    folder,
    "--port=0",
    "--days=2",
    "--no-browser",
  ];
  const server = await start("python", args, /connect to (?<unity>\S+).*Open (?<url>\S+?)\/ui/s);
  const store = `${folder}/store`;
  return {
    url: server.url,
    unity: server.found.unity as string,
    folder,
    store,
    /** Runs a program in the store, and gives what it prints. */
    run: (command: string, ...words: string[]) =>
      execFileSync(command, words, { cwd: store, encoding: "utf8" }),
    async stop() {
      await server[Symbol.asyncDispose]();
      rmSync(folder, { recursive: true });
    },
  };
}
