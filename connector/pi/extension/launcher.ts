// Starts a local daemon that is down.

import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";
import type { Config } from "./config.ts";
import { Unreachable } from "./http.ts";
import { messageOf } from "./text.ts";

/** A daemon that cannot start is not tried again for every prompt. */
const RETRY_AFTER_MS = 30_000;

export class Launcher {
  readonly #config: Config;
  #starting: Promise<void> | undefined;

  constructor(config: Config) {
    this.#config = config;
  }

  /** Runs `request`; if no daemon is there and one can be started, starts it and runs `request` again. */
  async ensuring<T>(request: () => Promise<T>): Promise<T> {
    try {
      return await request();
    } catch (error) {
      const { daemonAutoStart, remnicBinary, remnicDaemonUrl } = this.#config;
      const url = new URL(remnicDaemonUrl);
      if (!(error instanceof Unreachable && daemonAutoStart && remnicBinary && isLocal(url))) throw error;
      this.#starting ??= this.#start(remnicBinary, url.port || "80");
      await this.#starting;
      return request();
    }
  }

  async #start(binary: string, port: string): Promise<void> {
    const { remnicHome } = this.#config;
    const forget = () => {
      this.#starting = undefined;
    };
    try {
      await runDetached(binary, { ...process.env, REMNIC_PORT: port, ...(remnicHome && { REMNIC_HOME: remnicHome }) });
      forget();
    } catch (error) {
      setTimeout(forget, RETRY_AFTER_MS).unref();
      throw new Unreachable(`could not start the daemon: ${messageOf(error)}`);
    }
  }
}

function isLocal(url: URL): boolean {
  return url.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
}

/** Neither holds Pi open nor dies with Pi's terminal. */
async function runDetached(binary: string, env: NodeJS.ProcessEnv): Promise<void> {
  const child = spawn(binary, ["daemon", "start"], {
    env,
    cwd: homedir(),
    detached: true,
    windowsHide: true,
    stdio: ["ignore", "ignore", "pipe"],
  });
  child.unref();
  (child.stderr as Partial<Socket>).unref?.();
  const complaint = text(child.stderr).catch(messageOf);
  const [code] = await once(child, "exit");
  if (code !== 0) throw new Error((await complaint).trim() || `${binary} ended with status ${code}`);
}
