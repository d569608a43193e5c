// The /remnic-* commands. Each gives one answer, written for people.

import type { ExtensionAPI, ExtensionCommandContext } from "@earendil-works/pi-coding-agent";
import type { ArchiveHit } from "./client.ts";
import { show } from "./display.ts";
import { describeFaults } from "./monitor.ts";
import { DRAIN_MS } from "./observer.ts";
import { type Services, scopeOf } from "./services.ts";
import { messageOf } from "./text.ts";

interface Command {
  description: string;
  /** What must follow the command's name, if anything. */
  argument?: string;
  run(services: Services, ctx: ExtensionCommandContext, argument: string): Promise<string>;
}

const COMMANDS: Record<string, Command> = {
  "remnic-status": { description: "Check the Remnic daemon and show the settings", run: status },
  "remnic-recall": { description: "Show what Remnic recalls for a query", argument: "query", run: recall },
  "remnic-remember": { description: "Store a memory for this project", argument: "memory", run: remember },
  "remnic-lcm-search": { description: "Search this project's archived sessions", argument: "query", run: search },
  "remnic-why": { description: "Explain the last recall", run: why },
  "remnic-compact": { description: "Compact the session, archiving it first", run: compact },
};

/** Given the error that kept the extension from starting, every command answers with it. */
export function registerCommands(pi: ExtensionAPI, services: Services | Error): void {
  for (const [name, { description, argument, run }] of Object.entries(COMMANDS)) {
    pi.registerCommand(name, {
      description,
      async handler(typed, ctx) {
        if (argument && !typed.trim()) return show(ctx, `Usage: /${name} <${argument}>`, "warning");
        try {
          if (services instanceof Error) throw services;
          await services.monitor.settle(DRAIN_MS);
          const answer = await services.launcher.ensuring(() => run(services, ctx, typed.trim()));
          await show(ctx, answer, "info");
        } catch (error) {
          await show(ctx, `Remnic: ${messageOf(error)}`, "error");
        }
      },
    });
  }
}

async function status(services: Services, ctx: ExtensionCommandContext): Promise<string> {
  const { config, launcher } = services;
  const daemon = await launcher
    .ensuring(() => describeDaemon(services, ctx))
    .catch((error) => `Remnic is not working: ${messageOf(error)}`);
  return [
    daemon,
    `Settings: ${config.path}`,
    ...config.overrides.map((line) => `  ${line}`),
    ...config.unknownKeys.map((key) => `  ${key} is not a setting and has no effect`),
  ].join("\n");
}

async function describeDaemon({ config, client }: Services, ctx: ExtensionCommandContext): Promise<string> {
  const health = await client.health({ timeoutMs: Math.max(config.startupRequestTimeoutMs, DRAIN_MS) });
  const project = await client.bind(scopeOf(client, ctx)).then(({ project }) => project.name, messageOf);
  const { version, ok, namespace, memories, messages, sessions, models, pending } = health;
  return [
    `Remnic ${version} at ${config.remnicDaemonUrl}: ${ok ? "ready" : describeFaults(health)}`,
    `Project: ${project}`,
    `Namespace ${namespace}: ${count(memories, "memory", "memories")}, ` +
      `${count(messages, "message")} in ${count(sessions, "session")}`,
    `Search: by words${models ? " and meaning" : " (no models)"}; ${count(pending, "job")} pending`,
  ].join("\n");
}

async function recall({ config, client }: Services, ctx: ExtensionCommandContext, query: string): Promise<string> {
  const mode = config.recallMode === "no_recall" ? "auto" : config.recallMode;
  const { context, partial } = await client.recall(scopeOf(client, ctx), query, { mode });
  // The frame and its first line speak to the model.
  const found = context.replace(/^<remnic-recall>\n.*|<\/remnic-recall>$/g, "").trim() || "Nothing recalled.";
  return partial ? `${found}\nPart of the search was skipped; /remnic-why says which.` : found;
}

async function remember({ client }: Services, ctx: ExtensionCommandContext, memory: string): Promise<string> {
  const { status, memoryId, redacted } = await client.remember(scopeOf(client, ctx), memory);
  const outcome = `${status === "duplicate" ? "Already remembered" : "Remembered"} as ${memoryId}.`;
  return redacted ? `${outcome} A secret in it was removed.` : outcome;
}

async function search(services: Services, ctx: ExtensionCommandContext, query: string): Promise<string> {
  const scope = scopeOf(services.client, ctx);
  await services.monitor.waitFor(services.observer.sync(), DRAIN_MS);
  const { results } = await services.client.searchArchive(scope, query);
  const describe = ({ id, sessionId, role, toolName, created, content }: ArchiveHit) => {
    const where = sessionId === scope.sessionKey ? "this session" : created.slice(0, 10);
    return `${toolName ?? role}, ${where} [${id}]\n${content.trim().replace(/^/gm, "  ")}`;
  };
  return results.map(describe).join("\n\n") || "Nothing in this project's archive matches.";
}

async function why({ client }: Services, ctx: ExtensionCommandContext): Promise<string> {
  const { found, text } = await client.explain(scopeOf(client, ctx));
  return found ? text.trimEnd() : "Nothing has been recalled in this session yet.";
}

async function compact(_: Services, ctx: ExtensionCommandContext): Promise<string> {
  // Compacting would abort a run in progress.
  await ctx.waitForIdle();
  return new Promise((resolve, onError) => {
    ctx.compact({
      onError,
      onComplete: ({ tokensBefore, estimatedTokensAfter }) =>
        resolve(`Compacted from ${tokensBefore} tokens to about ${estimatedTokensAfter}.`),
    });
  });
}

function count(number: number, one: string, many = `${one}s`): string {
  return `${number} ${number === 1 ? one : many}`;
}
