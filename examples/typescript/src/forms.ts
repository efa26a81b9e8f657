// The back end's own write. The event is in the same transaction, so both commit or neither does.
import { randomUUID } from "node:crypto";
import type pg from "pg";

export async function submitCheckIn(pool: pg.Pool, studioId: string, clientId: string) {
  const id = randomUUID();
  const db = await pool.connect();
  try {
    await db.query("BEGIN");
    await db.query(
      `INSERT INTO spotter_source.form_responses (studio_id, id, client_id, form_template_id)
       VALUES ($1, $2, $3, 'check-in')`,
      [studioId, id, clientId],
    );
    await db.query("SELECT spotter.form_filled($1, $2)", [studioId, id]);
    await db.query("COMMIT");
    return id;
  } catch (error) {
    await db.query("ROLLBACK");
    throw error;
  } finally {
    db.release();
  }
}
