// Does once, on the demo's data, each thing that a back end does with Spotter.
import { EventEmitter, on, once } from "node:events";
import pg from "pg";
import { submitCheckIn } from "./forms.js";
import { inbox, setting, spotterFor, unwrap, type Schemas } from "./spotter.js";
import { itemWebhook, type ItemChange } from "./webhook.js";

const studioId = "demo1";
const coachId = "coach1";
const spotter = spotterFor(studioId, coachId);
const pool = new pg.Pool({ connectionString: setting("SPOTTER_DSN") });

const heard = new EventEmitter();
const changes = on(heard, "change", { signal: AbortSignal.timeout(60_000) });
const address = new URL(setting("SPOTTER_ITEMS_URL"));
const receiver = itemWebhook(setting("SPOTTER_ITEMS_SECRET"), (change) => heard.emit("change", change));
await once(receiver.listen(Number(address.port), address.hostname), "listening");

async function nextChange(wanted: (change: ItemChange) => boolean) {
  while (true) {
    const [change]: [ItemChange] = (await changes.next()).value;
    if (wanted(change)) return change;
  }
}

// Read the settings, see what a change would do, and save it unless someone else has since.
const automation = "/v1/studios/{studioId}/automations/{type}";
const path = { studioId, type: "FORM_FILLED" };
const read = await spotter.GET(automation, { params: { path } });
const body: Schemas["Automation"] = {
  ...unwrap(read),
  name: "Read the check-in",
  assigneeMode: "SPECIFIC",
  assigneeCoachIds: [coachId],
};
const preview = unwrap(await spotter.POST(`${automation}/preview`, { params: { path }, body }));
console.log(`Preview: ${preview.reassigned} reassigned, ${preview.warnings.length} warnings`);
const header = { "if-match": read.response.headers.get("ETag") ?? undefined };
const saved = unwrap(await spotter.PUT(automation, { params: { path, header }, body }));
console.log(`Saved: ${saved.automation.name}`);

// A trainee fills in a form. A worker raises the item, and tells the webhook.
const key = `FORM_FILLED:${await submitCheckIn(pool, studioId, "c1")}`;
const opened = await nextChange(({ type, data }) => type === "item.opened" && data.autoKey === key);
console.log(`Webhook: "${opened.data.title}" opened for ${opened.data.ownerIds.join(", ")}`);

// The coach pages through their inbox, and closes that item.
const items: Schemas["Item"][] = [];
for await (const item of inbox(studioId, coachId, 2)) items.push(item);
console.log(`Inbox: ${items.length} items, the first "${items[0]?.title}"`);
const closed = unwrap(
  await spotter.POST("/v1/studios/{studioId}/items/{itemId}/close", {
    params: { path: { studioId, itemId: opened.data.id } },
    body: { note: "Replied in the chat" },
  }),
);
const done = await nextChange(({ type, data }) => type === "item.closed" && data.id === closed.id);
console.log(`Webhook: closed by ${done.data.resolvedBy}`);

await changes.return?.();
receiver.close();
await pool.end();
