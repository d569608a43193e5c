// Sessions that ended before the daemon had all of them. A note points at Pi's
// own session file, so no unredacted text is copied anywhere, and any later
// session delivers what is missing.

import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { parseSessionEntries } from "@earendil-works/pi-coding-agent";
import type { Scope } from "./client.ts";
import type { Policy } from "./delivery.ts";
import { attempt, readState, removeState, writeState } from "./files.ts";
import { Transcript } from "./transcript.ts";

export interface Note {
  sessionFile: string;
  startedAt: string;
  scope: Scope;
  policy: Policy;
}

interface StoredNote extends Note {
  /** Another config file may name another daemon, which must not get this session. */
  configPath: string;
  /** Set while the session is open. It is written up front because a killed Pi writes nothing. */
  pid?: number;
}

export class Backlog {
  readonly #dir: string;
  readonly #configPath: string;

  constructor(dir: string, configPath: string) {
    this.#dir = dir;
    this.#configPath = configPath;
  }

  /** Notes a session that this process is still delivering. */
  open(note: Note): void {
    writeState(this.#pathOf(note), { ...note, configPath: this.#configPath, pid: process.pid });
  }

  /** Drops the note, or leaves the rest of the session to others. */
  close(note: Note, { delivered }: { delivered: boolean }): void {
    if (delivered) removeState(this.#pathOf(note));
    else writeState(this.#pathOf(note), { ...note, configPath: this.#configPath });
  }

  /** Hands each abandoned session to `deliver`, oldest first, and throws the first failure at the end. */
  async drain(deliver: (note: Note, transcript: Transcript) => Promise<void>): Promise<void> {
    const names = attempt(() => readdirSync(this.#dir)) ?? [];
    const failures: unknown[] = [];
    for (const name of names.filter((name) => name.endsWith(".json")).sort()) {
      const path = join(this.#dir, name);
      const note = readState<StoredNote>(path);
      if (note?.configPath !== this.#configPath || isRunning(note.pid)) continue;
      try {
        await deliver(note, await readTranscript(note.sessionFile));
        // The session may have been resumed meanwhile, and its note be in use again.
        if (readState<StoredNote>(path)?.pid === note.pid) removeState(path);
      } catch (error) {
        failures.push(error);
      }
    }
    if (failures.length > 0) throw failures[0];
  }

  /** Pi's session ids sort by time. */
  #pathOf({ scope }: Note): string {
    return join(this.#dir, `${encodeURIComponent(scope.sessionKey)}.json`);
  }
}

function isRunning(pid: number | undefined): boolean {
  return pid !== undefined && attempt(() => process.kill(pid, 0)) === true;
}

/** A session that was deleted, or never written, has nothing to deliver. */
async function readTranscript(sessionFile: string): Promise<Transcript> {
  const text = await readFile(sessionFile, "utf8").catch((error) => {
    if (error.code !== "ENOENT") throw error;
    return "";
  });
  return new Transcript(parseSessionEntries(text).filter((entry) => entry.type !== "session"));
}
