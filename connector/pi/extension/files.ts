// The extension's own small state files. All of it can be done without, so a
// full disk or a read-only folder is no reason to disturb the session.

import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";

export function readState<T>(path: string): T | undefined {
  return attempt(() => JSON.parse(readFileSync(path, "utf8")));
}

export function writeState(path: string, value: unknown): void {
  attempt(() => {
    const staged = `${path}.${process.pid}.tmp`;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(staged, JSON.stringify(value), { mode: 0o600 });
    renameSync(staged, path);
  });
}

export function removeState(path: string): void {
  attempt(() => rmSync(path));
}

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
