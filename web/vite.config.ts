import { globSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

const output = resolve(import.meta.dirname, "../build/web");
const files = `${output}/files`;
const server = process.env.WEIR_URL ?? "http://127.0.0.1:8081";

/** Packs the build into the one file that the binary embeds: see src/server/ui/embedded.h. */
function bundleForBinary(): Plugin {
  const entry = (name: string, bytes: Buffer) => [Buffer.from(`${name} ${bytes.length}\n`), bytes];
  return {
    name: "bundle-for-binary",
    apply: "build",
    writeBundle() {
      const parts = globSync("**/*.*", { cwd: files })
        .sort()
        .flatMap((name) => {
          const bytes = readFileSync(`${files}/${name}`);
          const packed = /\.(js|css)$/.test(name) ? entry(`${name}.gz`, gzipSync(bytes)) : [];
          return [...entry(name, bytes), ...packed];
        });
      writeFileSync(`${output}/ui.bundle.part`, Buffer.concat(parts));
      renameSync(`${output}/ui.bundle.part`, `${output}/ui.bundle`);
    },
  };
}

export default defineConfig({
  base: "/ui/",
  plugins: [bundleForBinary()],
  build: {
    outDir: files,
    emptyOutDir: true,
    // The Content-Security-Policy allows no data: URL.
    assetsInlineLimit: 0,
    license: { fileName: "assets/licenses.md" },
    reportCompressedSize: false,
    target: ["chrome126", "firefox127", "safari18"],
    // "use client" means nothing without server components.
    rolldownOptions: {
      onLog: (level, log, show) => log.code !== "MODULE_LEVEL_DIRECTIVE" && show(level, log),
    },
  },
  // The server refuses a request whose Origin is not its Host, so Host is passed on as it is.
  server: { proxy: { "^/(api/|ui/sign-in.json)": { target: server, changeOrigin: false } } },
});
