// node serve.js FOLDER PORT: serves it on loopback, with no headers but those that any host gives.

import { createServer } from "node:http";

import sirv from "sirv";

const [site, port] = process.argv.slice(2);
createServer(sirv(site, { dev: true }))
  .on("error", (error) => {
    console.error(`cannot serve at port ${port}: ${error.message}; set PORT to another`);
    process.exitCode = 2;
  })
  .listen(Number(port), "127.0.0.1", () => console.log(`http://127.0.0.1:${port}/`));
