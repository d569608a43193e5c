// An empty home with the real remnic binary, on a port of its own.

import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { TestContext } from "node:test";
import { promisify } from "node:util";
import { freePort } from "./net.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(ROOT, process.env.REMNIC_BIN ?? "bin/remnic");

export async function createHome(t: TestContext) {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), "remnic e2e 测试-")));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { PATH: process.env.PATH ?? "", HOME: dir, TMPDIR: dir };
  const remnicEnv = { ...env, REMNIC_HOME: join(dir, "memory"), REMNIC_PORT: String(port) };
  const cleanups: (() => unknown)[] = [];

  const project = (name = "shop") => {
    mkdirSync(join(dir, name), { recursive: true });
    return join(dir, name);
  };
  const remnic = async (...args: string[]) =>
    (await promisify(execFile)(BINARY, args, { env: remnicEnv, cwd: project() })).stdout.trim();

  t.after(async () => {
    for (const cleanup of cleanups.reverse()) await cleanup();
    await remnic("daemon", "stop");
    rmSync(dir, { recursive: true });
  });

  const token = await remnic("token", "generate", "tests");
  /** Calls a route of the daemon, by POST when there is a body. */
  const api = async (route: string, body?: object) => {
    const response = await fetch(`${url}/engram/v1${route}`, {
      method: body ? "POST" : "GET",
      headers: { Authorization: `Bearer ${token}`, Connection: "close" },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${route}: ${await response.text()}`);
    return response.json();
  };

  return {
    dir,
    url,
    env,
    remnicEnv,
    token,
    project,
    remnic,
    api,
    defer: (cleanup: () => unknown) => cleanups.push(cleanup),
  };
}
