// Stands between Pi and the real daemon, to see what is sent and to make single routes misbehave.

import { text } from "node:stream/consumers";
import { serve } from "./net.ts";

type Interceptor = (call: Call) => Promise<[status: number, body: object] | undefined>;

export interface Call {
  route: string;
  headers: Record<string, unknown>;
  body: ReturnType<typeof JSON.parse>;
}

export const NEVER = () => new Promise<never>(() => {});

export async function startRelay(daemonUrl: string) {
  const calls: Call[] = [];
  let interceptor: Interceptor | undefined;

  const server = await serve(async (request, response) => {
    try {
      const { url = "", method, headers } = request;
      const raw = await text(request);
      const call = { route: url.replace("/engram/v1", ""), headers, body: JSON.parse(raw || "{}") };
      calls.push(call);
      const own = await interceptor?.(call);
      const reply = own
        ? Response.json(own[1], { status: own[0] })
        : await fetch(daemonUrl + url, {
            method,
            body: raw || undefined,
            headers: { Authorization: headers.authorization ?? "", "Content-Type": "application/json" },
          });
      response.writeHead(reply.status).end(await reply.text());
    } catch {
      response.destroy();
    }
  });

  return {
    ...server,
    calls,
    sent: (route: string) => calls.filter((call) => call.route === route).map(({ body }) => body),
    /** The interceptor answers in the daemon's place, or gives undefined to let the call through. */
    intercept(next: Interceptor | undefined) {
      interceptor = next;
    },
  };
}
