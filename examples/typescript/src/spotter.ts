// A client for Spotter's HTTP API. `npm run types` makes api.d.ts from /openapi.json.
import { SignJWT } from "jose";
import createClient from "openapi-fetch";
import type { components, paths } from "./api.js";

export type Schemas = components["schemas"];

export class SpotterError extends Error {
  constructor(readonly problem: Schemas["ProblemDocument"]) {
    const mistakes = problem.errors.map(({ path, message }) => `${path?.join(".")}: ${message}`);
    super([problem.detail, ...mistakes].join("\n  "));
  }
}

export function setting(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}`);
  return value;
}

/** Acts for one coach. Its tokens reach only their studio, and name them in each item's history. */
export function spotterFor(studioId: string, coachId: string) {
  const secret = new TextEncoder().encode(setting("SPOTTER_API_SECRET"));
  const client = createClient<paths>({ baseUrl: process.env.SPOTTER_URL ?? "http://127.0.0.1:8040" });
  client.use({
    async onRequest({ request }) {
      const token = await new SignJWT({ scope: "studio", studio: studioId })
        .setProtectedHeader({ alg: "HS256" })
        .setSubject(coachId)
        .setExpirationTime("5m")
        .sign(secret);
      request.headers.set("Authorization", `Bearer ${token}`);
      return request;
    },
  });
  return client;
}

/** The body of a success. A failure is thrown, with its problem document. */
export function unwrap<T>(result: { data?: T; error?: Schemas["ProblemDocument"] }): T {
  if (result.error) throw new SpotterError(result.error);
  return result.data as T;
}

/** Every open item of a coach, the most urgent first. */
export async function* inbox(studioId: string, coachId: string, limit = 50) {
  const spotter = spotterFor(studioId, coachId);
  let cursor: string | undefined;
  do {
    const page = unwrap(
      await spotter.GET("/v1/studios/{studioId}/items", {
        params: { path: { studioId }, query: { coachId, limit, cursor } },
      }),
    );
    yield* page.items;
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
}
