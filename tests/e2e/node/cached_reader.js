// Reads each address given on standard input through node-redis with its cache on, and prints the
// value and how many reads the cache has answered.
import { createInterface } from 'node:readline';
import { createClient } from 'redis';

const client = createClient({
  socket: { host: '127.0.0.1', port: Number(process.argv[2]) },
  RESP: 3,
  clientSideCache: { ttl: 0, maxEntries: 0 },
});
await client.connect();
for await (const address of createInterface({ input: process.stdin })) {
  // A round trip, so that any invalidation sent before it has arrived.
  await client.ping();
  const value = JSON.parse(await client.get(address));
  console.log(JSON.stringify({ value, hits: client.clientSideCache.stats().hitCount }));
}
client.destroy();
