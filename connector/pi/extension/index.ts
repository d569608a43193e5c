// Remnic for Pi: recalls before each prompt, and archives each turn.
//
// Pi awaits every handler with no timeout, stops on a throw in this factory and
// dies on an unhandled rejection. So every wait here is bounded, and every
// failure ends as a status and one warning.

import { join } from "node:path";
import type { ExtensionAPI } from "@earendil-works/pi-coding-agent";
import { registerRenderers, removeBlocks, withSavedBlocks } from "./blocks.ts";
import { registerCommands } from "./commands.ts";
import { type Config, loadConfig } from "./config.ts";
import { setStatus, show } from "./display.ts";
import { DRAIN_MS } from "./observer.ts";
import { registerRecall } from "./recall.ts";
import { createServices } from "./services.ts";
import { messageOf } from "./text.ts";
import { registerTools } from "./tools.ts";

const EXTENSION_DIR = import.meta.dirname;

export default async function remnic(pi: ExtensionAPI): Promise<void> {
  if (!claimProcess(pi)) return;
  const ended = new AbortController();
  maintainBlocks(pi, ended.signal);
  let config: Config;
  try {
    config = loadConfig(EXTENSION_DIR, process.env);
  } catch (error) {
    return stayOff(pi, new Error(`memory is off until this is fixed and Pi is reloaded: ${messageOf(error)}`));
  }

  const services = createServices(config, EXTENSION_DIR, ended.signal);
  const { monitor, observer } = services;
  const syncInBackground = () => void observer.sync();

  pi.on("session_start", (_event, ctx) => {
    observer.open(ctx);
    monitor.start(ctx);
    for (const key of config.unknownKeys) monitor.warnOnce(`${config.path}: unknown key "${key}" has no effect`);
  });
  pi.on("turn_end", syncInBackground);
  pi.on("agent_end", syncInBackground);
  pi.on("session_before_compact", async () => {
    if (config.compactionEnabled) await monitor.waitFor(observer.flush(), DRAIN_MS);
  });
  pi.on("session_compact", syncInBackground);
  pi.on("session_shutdown", () => observer.close(pi).finally(() => ended.abort()));

  registerCommands(pi, services);
  if (config.recallEnabled && config.recallMode !== "no_recall") registerRecall(pi, services);
  if (config.mcpToolsEnabled && config.authToken) await registerTools(pi, services, join(EXTENSION_DIR, "tools.json"));
}

/** Blocks that a session already holds need this whatever the settings say now. */
function maintainBlocks(pi: ExtensionAPI, lifetime: AbortSignal): void {
  registerRenderers(pi);
  pi.on("context", (event, ctx) => {
    // Older Pi versions finish a prompt even after its session was replaced.
    if (lifetime.aborted) return undefined;
    const messages = withSavedBlocks(event.messages, ctx.sessionManager);
    return messages && { messages };
  });
  // A summary is archived, so recalled text in it would come back as something said here.
  pi.on("session_before_compact", ({ preparation }) => {
    removeBlocks(preparation.messagesToSummarize);
    removeBlocks(preparation.turnPrefixMessages);
  });
  pi.on("session_before_tree", ({ preparation }) => removeBlocks(preparation.entriesToSummarize));
}

function stayOff(pi: ExtensionAPI, reason: Error): void {
  registerCommands(pi, reason);
  pi.on("session_start", (_event, ctx) => {
    setStatus(ctx, "Remnic config error");
    return show(ctx, `Remnic: ${reason.message}`, "error");
  });
}

/** A second copy of this folder must stay idle: Pi does not start when two extensions register one tool. */
function claimProcess(pi: ExtensionAPI): boolean {
  const shared = globalThis as { remnicExtensionDir?: string };
  shared.remnicExtensionDir ??= EXTENSION_DIR;
  if (shared.remnicExtensionDir !== EXTENSION_DIR) return false;
  pi.on("session_shutdown", () => {
    shared.remnicExtensionDir = undefined;
  });
  return true;
}
