// Where Spotter's workers say that an item opened, closed or got other owners.
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { Webhook, WebhookVerificationError } from "standardwebhooks";
import type { Schemas } from "./spotter.js";

export type ItemChange = Schemas["ItemWebhook"];

/** A change can arrive twice, so `notify` should ignore an `id` that it has seen. */
export function itemWebhook(secret: string, notify: (change: ItemChange) => unknown) {
  const webhook = new Webhook(secret);
  return createServer(async (request, response) => {
    try {
      // The signature covers the bytes as they were sent, so nothing may parse them first.
      const body = await buffer(request);
      await notify(webhook.verify(body, request.headers as Record<string, string>) as ItemChange);
      response.writeHead(204).end();
    } catch (error) {
      // After either answer, Spotter sends it again later.
      response.writeHead(error instanceof WebhookVerificationError ? 401 : 500).end();
    }
  });
}
