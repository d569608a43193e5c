// What the user sees, in each of Pi's modes.

import { Writable } from "node:stream";
import { stripVTControlCharacters } from "node:util";
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import { attempt } from "./files.ts";

type Level = "info" | "warning" | "error";

/** Stored text can hold escape sequences, which must not reach the terminal. */
export function printable(text: string): string {
  return stripVTControlCharacters(text).replace(/[^\P{Cc}\n\t]/gu, "");
}

/** Shows text to the user. Pi drops notifications in print and JSON modes, so there it is written out. */
export async function show(ctx: ExtensionContext, text: string, level: Level): Promise<void> {
  const clean = printable(text);
  // A replaced session's context throws, and nobody is left to tell.
  const mode = attempt(() => (ctx.hasUI ? "ui" : ctx.mode));
  if (mode === "ui") return ctx.ui.notify(clean, level);
  if (!mode) return;
  const stream = mode === "print" && level === "info" ? process.stdout : process.stderr;
  // Pi replaces process.stdout.write to divert extensions' output to stderr.
  await new Promise((done) => Writable.prototype.write.call(stream, `${clean}\n`, "utf8", done));
}

export function setStatus(ctx: ExtensionContext, text: string): void {
  attempt(() => ctx.ui.setStatus("remnic", printable(text)));
}
