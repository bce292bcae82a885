import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { parse, stringify } from "yaml";
import { pool, topology } from "../../generators/boundary/topologies.ts";
import { writeFiles } from "../../support/folders.ts";
import { describeWith, serve, until } from "../../support/programs.ts";
import { render } from "../../support/render.ts";
import { certificateFor, httpsAt, isOpen } from "./clients.ts";

const host = "boundary.example.com";
const ports = [8443, 9201, 9202, 9203, 8080];

describeWith(["traefik", "openssl"], "real Traefik", () => {
  // Stands in for Nomad, with no services.
  const requests = [];
  const catalogue = createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "X-Nomad-Index": "1", "X-Nomad-LastContact": "0" }).end("[]");
  });
  let traefik, certificate;
  beforeAll(async () => {
    catalogue.listen(4747, "127.0.0.1");
    certificate = await certificateFor(host);
  });
  afterEach(async () => {
    if (traefik?.isRunning()) await traefik.stop();
    requests.length = 0;
  });
  afterAll(() => catalogue.close().closeAllConnections());

  async function generated(settings) {
    const entrypoints = { web: { port: 8080, redirectToHttps: true }, dns: { port: 8080, protocol: "udp" } };
    const output = await render(
      topology(
        { api: { port: 8443 }, workers: { eu: pool({ count: 2 }) } },
        {
          nomad: { address: "http://127.0.0.1:4747", namespace: "access", region: "eu" },
          traefik: { listenAddress: "127.0.0.1", entrypoints, ...settings },
        },
      ),
    );
    return output.write();
  }

  async function expectStarted(args) {
    traefik = serve("traefik", args);
    for (const port of ports) await until(`port ${port}`, () => isOpen(port), { log: traefik.log });
    const redirect = () => fetch("http://127.0.0.1:8080/", { redirect: "manual" });
    await expect
      .poll(async () => (await redirect()).headers.get("location"), { timeout: 60_000 })
      .toBe("https://127.0.0.1:8443/");
    expect(traefik.log()).not.toMatch(/ERR/);
  }

  /** Moves the folders that a user would make under /etc and /var into the output. */
  function relocated(folder, file) {
    const text = readFileSync(`${folder}/traefik/${file}`, "utf8");
    writeFiles(folder, {
      [file]: text.replace("/etc/traefik", `${folder}/traefik`).replace("/var/lib/traefik", folder),
    });
    return `--configFile=${folder}/${file}`;
  }

  const forms = [
    ["toml", "traefik.toml"],
    ["yaml", "traefik.yml"],
  ];

  it.each(forms)("starts on the complete %s file, reads Nomad and serves the certificate", async (format, file) => {
    const { certFile, keyFile, ca } = certificate;
    await expectStarted([relocated(await generated({ format, tls: { source: "files", certFile, keyFile } }), file)]);

    await expect.poll(async () => (await httpsAt(8443, host, ca)).status, { timeout: 60_000 }).toBe(404);
    await expect.poll(() => requests[0], { timeout: 60_000 }).toBe("/v1/services?namespace=access&region=eu");
  });

  it.each(forms)("starts on the %s file with ACME", async (format, file) => {
    // No router asks for a certificate here, and the CA's address is the stand-in's.
    const tls = { source: "acme", email: "ops@example.com", caServer: "https://127.0.0.1:4747/directory" };
    await expectStarted([relocated(await generated({ format, tls }), file)]);

    await expect.poll(traefik.log, { timeout: 60_000 }).toMatch(/Starting provider \*acme\.Provider/);
  });

  it("starts with the TOML entrypoints appended to a file that has some", async () => {
    const folder = await generated({ format: "toml", hasApiEntrypoint: true });
    const own =
      '[global]\ncheckNewVersion = false\n[entryPoints]\n[entryPoints.websecure]\naddress = "127.0.0.1:8443"\n';
    writeFiles(folder, { "own.toml": own + readFileSync(`${folder}/traefik/entrypoints.toml`, "utf8") });

    await expectStarted([`--configFile=${folder}/own.toml`]);
  });

  it("starts with the YAML entrypoints merged into a file", async () => {
    const folder = await generated({ format: "yaml" });
    const entrypoints = parse(readFileSync(`${folder}/traefik/entrypoints.yml`, "utf8"));
    writeFiles(folder, { "own.yml": stringify({ global: { checkNewVersion: false }, ...entrypoints }) });

    await expectStarted([`--configFile=${folder}/own.yml`]);
  });

  it("starts with the entrypoints as flags", async () => {
    const flags = readFileSync(`${await generated({ format: "flags" })}/traefik/entrypoints.flags`, "utf8");

    await expectStarted(["--global.checkNewVersion=false", ...flags.trim().split("\n")]);
  });
});
