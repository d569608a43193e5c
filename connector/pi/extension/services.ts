import { join } from "node:path";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Client, type Scope } from "./client.ts";
import type { Config } from "./config.ts";
import { Launcher } from "./launcher.ts";
import { Monitor } from "./monitor.ts";
import { Observer } from "./observer.ts";

/** What the hooks, tools and commands of one session share. */
export interface Services {
  config: Config;
  client: Client;
  launcher: Launcher;
  monitor: Monitor;
  observer: Observer;
  /** Aborted when the session ends. From then on, Pi's objects throw when used. */
  lifetime: AbortSignal;
}

export function createServices(config: Config, extensionDir: string, lifetime: AbortSignal): Services {
  const client = new Client(config, lifetime);
  const launcher = new Launcher(config);
  const monitor = new Monitor(config, client, launcher, lifetime);
  const observer = new Observer(config, client, monitor, join(extensionDir, "undelivered"));
  monitor.onConnect = async (ctx) => {
    await client.bind(scopeOf(client, ctx));
    await observer.catchUp();
  };
  return { config, client, launcher, monitor, observer, lifetime };
}

export function scopeOf(client: Client, ctx: ExtensionContext): Scope {
  return client.scope(ctx.sessionManager.getSessionId(), ctx.cwd);
}
