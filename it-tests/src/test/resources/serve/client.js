// Usage: node client.js QUERY...
const { Client } = require("pg");

const LISTING = `SELECT table_name, string_agg(column_name, ',' ORDER BY ordinal_position)
                 FROM information_schema.columns WHERE table_schema = 'crm' GROUP BY table_name`;

(async () => {
  const client = new Client();
  await client.connect();
  for (const text of [...process.argv.slice(2), LISTING]) {
    const result = await client.query({ text, values: text === LISTING ? [] : [2], rowMode: "array" });
    result.rows.forEach((row) => console.log(row.join("|")));
  }
  await client.end();
})();
