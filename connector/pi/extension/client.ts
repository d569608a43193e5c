// The daemon's operations, with the parts of their replies that the extension reads.

import type { Config } from "./config.ts";
import { exchange, Refused } from "./http.ts";
import { textOf } from "./text.ts";

/** Whose memory a request is about. The daemon finds the project from `cwd`. */
export interface Scope {
  sessionKey: string;
  cwd: string;
  namespace: string | undefined;
}

export interface Message {
  id: string;
  parentId?: string;
  timestamp: string;
  role: "user" | "assistant" | "tool";
  content: string;
  sourceFormat: "pi";
  parts: { kind: string; payload: { isError?: true }; toolName?: string; filePath?: string }[];
}

export interface Health {
  ok: boolean;
  version: string;
  namespace: string;
  pending: number;
  models: boolean;
  memories: number;
  messages: number;
  sessions: number;
  faults?: { area: string; message: string }[];
}

export interface Recalled {
  context: string;
  memoryIds?: string[];
  results?: { id: string; preview: string }[];
  partial?: boolean;
}

export interface ArchiveHit {
  id: string;
  sessionId: string;
  role: string;
  toolName?: string;
  created: string;
  content: string;
}

export interface Tool {
  name: string;
  title?: string;
  description: string;
  inputSchema: object;
}

interface Compaction {
  firstKeptId: string | undefined;
  tokensBefore: number;
  tokensAfter: number;
  idempotencyKey: string;
}

interface Options {
  timeoutMs?: number;
  signal?: AbortSignal | undefined;
}

export class Client {
  readonly #config: Config;
  readonly #lifetime: AbortSignal;

  /** Every request ends with `lifetime`, so that none keeps Pi from exiting. */
  constructor(config: Config, lifetime: AbortSignal) {
    this.#config = config;
    this.#lifetime = lifetime;
  }

  scope(sessionId: string, cwd: string): Scope {
    return { sessionKey: `pi:${sessionId}`, cwd, namespace: this.#config.namespace };
  }

  health(options?: Options) {
    const { namespace } = this.#config;
    const query = namespace ? `?${new URLSearchParams({ namespace })}` : "";
    return this.#rest<Health>(`/health${query}`, undefined, options);
  }

  bind(scope: Scope) {
    return this.#rest<{ project: { name: string } }>("/coding-context", scope);
  }

  recall(scope: Scope, query: string, extra: { mode?: string; excludeIds?: string[] }, options?: Options) {
    const { recallTopK: topK, recallMode: mode, recallBudgetChars: budgetChars } = this.#config;
    // The daemon must stop early enough for a partial answer to arrive.
    const deadlineMs = options?.timeoutMs && Math.ceil(options.timeoutMs * 0.8);
    return this.#rest<Recalled>("/recall", { ...scope, query, topK, mode, budgetChars, deadlineMs, ...extra }, options);
  }

  explain(scope: Scope) {
    return this.#rest<{ found: boolean; text: string }>("/recall/explain", scope);
  }

  remember(scope: Scope, content: string) {
    const memory = { content, category: "fact", sourceReason: "/remnic-remember in Pi" };
    return this.#rest<{ status: string; memoryId: string; redacted?: boolean }>("/memories", { ...scope, ...memory });
  }

  searchArchive(scope: Scope, query: string) {
    return this.#rest<{ results: ArchiveHit[] }>("/lcm/search", { ...scope, query, searchScope: "project", limit: 10 });
  }

  observe(scope: Scope, messages: Message[], skipExtraction: boolean) {
    return this.#rest("/observe", { ...scope, messages, skipExtraction });
  }

  flush(scope: Scope, firstKeptId: string | undefined) {
    return this.#rest("/lcm/compaction/flush", { ...scope, firstKeptId });
  }

  record(scope: Scope, compaction: Compaction) {
    return this.#rest("/lcm/compaction/record", { ...scope, ...compaction });
  }

  async listTools(options: Options): Promise<Tool[]> {
    return (await this.#rpc<{ tools: Tool[] }>("tools/list", {}, options)).tools;
  }

  /** Gives the tool's text. The scope replaces whatever the arguments say about whose memory is meant. */
  async callTool(scope: Scope, name: string, args: object, options?: Options): Promise<string> {
    const params = { name, arguments: { ...args, projectTag: undefined, codingContext: undefined, ...scope } };
    const result = await this.#rpc<{ content: { type: string }[]; isError?: boolean }>("tools/call", params, options);
    if (result.isError) throw new Refused(textOf(result.content), 400);
    return textOf(result.content);
  }

  async #rpc<Result>(method: string, params: object, options?: Options): Promise<Result> {
    const request = { jsonrpc: "2.0", id: 1, method, params };
    const reply = await this.#call<{ result?: Result; error?: { message: string } }>("/mcp", request, options);
    if (!reply.result) throw new Refused(reply.error?.message ?? `${method} gave no result`, 400);
    return reply.result;
  }

  #rest<Reply>(route: string, body: unknown, options?: Options): Promise<Reply> {
    return this.#call(`/engram/v1${route}`, body, options);
  }

  #call<Reply>(path: string, body: unknown, { timeoutMs, signal }: Options = {}): Promise<Reply> {
    return exchange(this.#config, path, body, {
      timeoutMs: timeoutMs ?? this.#config.requestTimeoutMs,
      signal: signal ? AbortSignal.any([signal, this.#lifetime]) : this.#lifetime,
    });
  }
}
