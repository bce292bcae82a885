import { describe, expect, it } from "vitest";
import { toolkit } from "../../support/toolkit.ts";
import { lint } from "../../../lib/commands/lint.ts";
import { filesIn, folderWith } from "../../support/folders.ts";
import { lint as findingsIn } from "../../support/render.ts";

const listener = (purpose, more = "") => `listener "tcp" {\n  purpose = "${purpose}"\n  ${more}\n}\n`;
const compose = (command, image = "traefik:v3.7") =>
  `services:\n  proxy:\n    image: ${image}\n    command: ${command}\n`;
const on8080 = "--entryPoints.web.address=:8080";

async function found(name, text) {
  return (await findingsIn({ [name]: text })).findings.map(({ rule, line }) => `${rule}:${line}`);
}

describe("lint", () => {
  it.each([
    [["boundary/listener-clash:7"], listener("cluster") + listener("api", 'address = "0.0.0.0:9201"')],
    [["boundary/listener-clash:5"], listener("api", 'address = "0.0.0.0:9203"') + listener("ops")],
    [[], listener("api", 'address = "10.0.0.1:9201"') + listener("cluster", 'address = "10.0.0.2"')],
    [[], listener("api", 'address = "0.0.0.0"') + listener("cluster", 'address = "0.0.0.0"')],
    [["boundary/ignored-tls:3"], listener("proxy", 'tls_cert_file = "a.pem"')],
    [[], listener("proxy", "tls_disable = true") + listener("api", 'tls_cert_file = "a.pem"')],
  ])("finds %j among Boundary's listeners", async (expected, text) => {
    expect(await found("boundary.hcl", text)).toEqual(expected);
  });

  it("finds a controller and a worker of one name", async () => {
    const text = `controller { name = "a" }\nworker { name = "a" }\n${listener("api")}`;
    expect(await found("boundary.hcl", text)).toContain("boundary/unique-name:2");
  });

  it.each([
    [["traefik/entrypoint-clash:4"], compose(`${on8080} --api.insecure`)],
    [["traefik/entrypoint-clash:4"], compose('["--entryPoints.web.address", ":8080", "--ping"]')],
    [[], compose(`${on8080} --ping.entryPoint=web --api`)],
    [[], compose(`${on8080} --ping --entryPoints.traefik.address=:8081`)],
    [["traefik/unknown-key:6"], compose("\n      - --api\n      - --docker")],
    [[], compose("--docker", "traefik:1.7")],
    [[], compose("--port 80", "traefik/whoami")],
  ])("finds %j in Traefik's flags in a Compose file", async (expected, text) => {
    expect(await found("compose.yaml", text)).toEqual(expected);
  });
});

describe("lint --fix", () => {
  const server = (role, key) => `${role} {\n  ${key} = "a.example.com" # why\n}\n${listener("api")}`;
  const flagged = (key) => compose(`--api --providers.docker.${key}=false`);

  it.each([
    ["a.hcl", server("controller", "public_cluster_address"), server("controller", "public_cluster_addr")],
    ["a.hcl", server("worker", "descripton"), server("worker", "description")],
    ["a.hcl", server("worker", "controllers"), server("worker", "initial_upstreams")],
    ["compose.yaml", flagged("exposeByDefault"), flagged("exposedByDefault")],
  ])("corrects a key in %s", async (name, before, after) => {
    const cwd = folderWith({ [name]: before });
    await lint(toolkit.generators, cwd, { paths: ["."], options: {}, fix: true });
    expect(filesIn(cwd)[name]).toBe(after);
  });
});
