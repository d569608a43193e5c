// Recalls once for everything that the user says, before the model reads it.

import {
  type ExtensionAPI,
  type ExtensionContext,
  sessionEntryToContextMessages,
} from "@earendil-works/pi-coding-agent";
import { asMessage, type Block, idsInContext, saveBehind } from "./blocks.ts";
import { TimedOut } from "./http.ts";
import { DRAIN_MS } from "./observer.ts";
import { type Services, scopeOf } from "./services.ts";
import { cutMiddle, textOf } from "./text.ts";
import { asTyped } from "./transcript.ts";
import { within } from "./wait.ts";

const QUERY_CHARS = 100_000;

/** The share of the deadline that may go to starting the daemon and catching up. */
const SETTLE_SHARE = 0.7;

export function registerRecall(pi: ExtensionAPI, services: Services): void {
  let promptHandled = false;
  let running = false;
  let latestPrompt = "";

  pi.on("before_agent_start", async (event, ctx) => {
    // A run that another extension triggers has no prompt.
    promptHandled = "prompt" in event;
    if (!("prompt" in event)) return undefined;
    latestPrompt = event.prompt;
    const block = await recall(services, ctx, latestPrompt);
    return block && { message: asMessage(block) };
  });

  // Steering and follow-up messages raise no before_agent_start.
  pi.on("message_end", async ({ message }, ctx) => {
    if (message.role !== "user") return;
    if (promptHandled) {
      promptHandled = false;
      return;
    }
    latestPrompt = textOf(message.content);
    const block = await recall(services, ctx, latestPrompt);
    if (block) saveBehind(pi, message, block);
  });

  pi.on("agent_start", () => {
    running = true;
  });
  pi.on("agent_end", () => {
    running = false;
  });

  // A compaction in mid-task can take the prompt's recall away, and no new prompt comes to renew it.
  pi.on("session_compact", async ({ willRetry }, ctx) => {
    if (services.lifetime.aborted || !(running || willRetry)) return;
    const messages = ctx.sessionManager.buildContextEntries().flatMap(sessionEntryToContextMessages);
    const summary = messages.find(({ role }) => role === "compactionSummary");
    if (!summary || messages.some(({ role }) => role === "user")) return;
    await services.monitor.waitFor(services.observer.sync(), DRAIN_MS);
    const block = await recall(services, ctx, latestPrompt);
    if (block) saveBehind(pi, summary, block);
  });
}

/** Never throws, and never takes longer than the deadline: Pi shows nothing while it waits. */
async function recall(services: Services, ctx: ExtensionContext, prompt: string): Promise<Block | undefined> {
  const { config, client, launcher, monitor, observer, lifetime } = services;
  const query = cutMiddle(asTyped(prompt), QUERY_CHARS).trim();
  if (!query || lifetime.aborted) return undefined;
  const budgetMs = Math.min(config.recallTimeoutMs, config.requestTimeoutMs);
  const deadline = performance.now() + budgetMs;
  const remainingMs = () => Math.max(1, Math.ceil(deadline - performance.now()));
  const { signal } = ctx;
  try {
    await monitor.settle(budgetMs * SETTLE_SHARE);
    if (monitor.hung || !observer.knowsContext) return undefined;
    const scope = scopeOf(client, ctx);
    const excludeIds = idsInContext(ctx.sessionManager);
    const request = () => client.recall(scope, query, { excludeIds }, { timeoutMs: remainingMs(), signal });
    const reply = await within(remainingMs(), launcher.ensuring(request));
    if (!reply) throw new TimedOut(`no recall within ${budgetMs} ms; going on without it`);
    if (!reply.context || lifetime.aborted) return undefined;
    const ids = reply.memoryIds ?? [];
    const preview = reply.results?.find(({ id }) => ids.includes(id))?.preview ?? "";
    return { content: reply.context, details: { ids, preview } };
  } catch (error) {
    if (!signal?.aborted) monitor.failed(error);
    return undefined;
  }
}
