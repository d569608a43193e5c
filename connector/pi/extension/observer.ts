// Keeps the daemon's archive of this session up to date, off Pi's critical path.
// It reads the session's entries and not the events, which carry no ids.

import type { ExtensionAPI, ExtensionContext } from "@earendil-works/pi-coding-agent";
import { Backlog, type Note } from "./backlog.ts";
import type { Client } from "./client.ts";
import type { Config } from "./config.ts";
import { CURSOR_ENTRY, type Cursor, Delivery, type Policy } from "./delivery.ts";
import type { Monitor } from "./monitor.ts";
import { Transcript } from "./transcript.ts";

/** The longest that a compaction or an exit waits for the daemon. */
export const DRAIN_MS = 1500;

interface Session {
  manager: ExtensionContext["sessionManager"];
  delivery: Delivery;
  /** Absent when there is no file to catch up from. */
  note: Note | undefined;
  /** A fork's copied messages, which recall would bring back until the daemon has them under the new key. */
  inheritedUnsent: boolean;
  advanced: boolean;
}

export class Observer {
  readonly #client: Client;
  readonly #monitor: Monitor;
  readonly #backlog: Backlog;
  readonly #policy: Policy;
  #session: Session | undefined;
  #queue: Promise<void> = Promise.resolve();

  constructor(config: Config, client: Client, monitor: Monitor, backlogDir: string) {
    this.#client = client;
    this.#monitor = monitor;
    this.#backlog = new Backlog(backlogDir, config.path);
    this.#policy = {
      observe: config.observeEnabled,
      skipExtraction: isChildOfPi() || config.observeSkipExtraction,
      compaction: config.compactionEnabled,
    };
  }

  /** Whether the daemon can tell what this session's context holds. */
  get knowsContext(): boolean {
    return !this.#session?.inheritedUnsent;
  }

  /** May be called again for the same session. */
  open(ctx: ExtensionContext): void {
    const manager = ctx.sessionManager;
    const scope = this.#client.scope(manager.getSessionId(), ctx.cwd);
    if (this.#session?.delivery.scope.sessionKey === scope.sessionKey) return;
    const header = manager.getHeader();
    const sessionFile = manager.getSessionFile();
    const source = { scope, policy: this.#policy, startedAt: header?.timestamp ?? "" };
    const delivery = this.#deliveryOf(source);
    const note = sessionFile && this.#policy.observe ? { ...source, sessionFile } : undefined;
    const unsent = delivery.unsent(new Transcript(manager.getEntries()));
    const inheritedUnsent = this.#policy.observe && unsent.some(({ timestamp }) => timestamp < source.startedAt);
    this.#session = { manager, delivery, note, inheritedUnsent, advanced: false };
    if (note) this.#backlog.open(note);
  }

  /** Sends what is new. It never rejects, and need not be awaited. */
  sync(): Promise<void> {
    return this.#enqueue((session) => this.#send(session));
  }

  /** Sends what is new and has the daemon finish its work on it, ahead of a compaction. */
  flush(): Promise<void> {
    return this.#enqueue(async (session) => {
      const transcript = await this.#send(session);
      // The compaction may yet fail, so the context's start moves only when it is recorded.
      const firstKeptId = this.#policy.observe ? transcript.firstKeptId(session.manager.getLeafId()) : undefined;
      await this.#client.flush(session.delivery.scope, firstKeptId);
    });
  }

  /** Sends what this session and earlier ones still owe. */
  async catchUp(): Promise<void> {
    await this.sync();
    if (this.#policy.observe) await this.#backlog.drain((note, transcript) => this.#deliveryOf(note).send(transcript));
  }

  /** Gives the daemon a last, bounded chance, then saves where a resumed or later session must go on. */
  async close(pi: ExtensionAPI): Promise<void> {
    await this.#monitor.waitFor(this.sync(), DRAIN_MS);
    if (!this.#session) return;
    const { manager, delivery, note, advanced } = this.#session;
    this.#session = undefined;
    if (note) {
      this.#backlog.close(note, { delivered: delivery.unsent(new Transcript(manager.getEntries())).length === 0 });
    }
    if (advanced && delivery.cursor && manager.getSessionFile()) {
      pi.appendEntry<Cursor>(CURSOR_ENTRY, { sessionKey: delivery.scope.sessionKey, entryId: delivery.cursor });
    }
  }

  async #send(session: Session): Promise<Transcript> {
    const transcript = new Transcript(session.manager.getEntries());
    const before = session.delivery.cursor;
    await session.delivery.send(transcript);
    session.advanced ||= session.delivery.cursor !== before;
    session.inheritedUnsent = false;
    return transcript;
  }

  /** One task at a time, so that the daemon gets messages and compactions in their order. */
  #enqueue(task: (session: Session) => Promise<unknown>): Promise<void> {
    this.#queue = this.#queue.then(async () => {
      try {
        if (this.#session && !this.#monitor.hung) await task(this.#session);
      } catch (error) {
        this.#monitor.failed(error);
      }
    });
    return this.#queue;
  }

  #deliveryOf({ scope, policy, startedAt }: Omit<Note, "sessionFile">): Delivery {
    return new Delivery(this.#client, scope, policy, startedAt, (message) => this.#monitor.warnOnce(message));
  }
}

/**
 * A subagent's prompts are written by a model and must not pass for the user's wishes.
 * The first Pi leaves its process id in the environment, which its children inherit.
 */
function isChildOfPi(): boolean {
  process.env.REMNIC_PI_ROOT_PID ||= String(process.pid);
  return process.env.REMNIC_PI_ROOT_PID !== String(process.pid);
}
