import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { seeded } from "../../support/cases.ts";
import { example } from "../../support/folders.ts";
import { interview } from "../../support/interview.ts";
import { changeWarnings, expectWellFormed, refusalOf, render, ruleIds } from "../../support/render.ts";
import { configIn, jobIn, pool, topology } from "../boundary/topologies.ts";

const withTraefik = (traefik, boundary = {}, top = {}) => topology(boundary, { traefik, ...top });

async function addresses(input, path = "traefik/traefik.toml") {
  const { entryPoints } = await (await render(input)).data(path);
  return Object.fromEntries(Object.entries(entryPoints).map(([name, { address }]) => [name, address]));
}

describe("Traefik's entrypoints", () => {
  it.each([{}, { route: "traefik", host: "cluster.example.com" }])(
    "are exactly three for one controller and one worker, with the cluster %j",
    async (cluster) => {
      expect(await addresses(topology({ cluster }))).toEqual({
        websecure: ":443",
        "boundary-controller": ":9201",
        "boundary-worker": ":9202",
      });
    },
  );

  it("carry the environment, and follow the cluster's port", async () => {
    const input = topology({ cluster: { port: 9301 }, workers: { eu: pool({ count: 2 }) } }, { environment: "dev" });

    expect(await addresses(input)).toEqual({
      websecure: ":443",
      "boundary-controller-dev": ":9301",
      "boundary-worker-dev": ":9302",
      "boundary-worker-eu-1-dev": ":9303",
    });
  });

  it("never move or change name when workers or pools are added", async () => {
    const sizes = fc.tuple(fc.integer({ min: 1, max: 3 }), fc.nat(3), fc.constantFrom(9202, 9250));
    const property = fc.asyncProperty(sizes, async ([count, more, firstPort]) => {
      const before = await addresses(topology({ workers: { eu: pool({ count, firstPort }) } }));
      const workers = { "eu-1": pool({ count: 2, firstPort: 9300 }), eu: pool({ count: count + more, firstPort }) };
      const after = await addresses(topology({ workers }));

      expect(after).toMatchObject(before);
      expect(new Set(Object.values(after)).size).toBe(2 + 2 + count + more);
    });
    await fc.assert(property, seeded(4));
  });

  it("come alone with no [entryPoints] header, and without the API's if the user has it", async () => {
    const input = withTraefik({ hasApiEntrypoint: true, entrypoints: { dns: { port: 9201, protocol: "udp" } } });

    expect(await addresses(input, "traefik/entrypoints.toml")).toEqual({
      "boundary-controller": ":9201",
      "boundary-worker": ":9202",
      dns: ":9201/udp",
    });
    expect((await render(input)).text("traefik/entrypoints.toml")).not.toMatch(/^\[entryPoints\]/m);
  });
});

describe("Traefik's files", () => {
  it("are well formed for the starter, which has no job", async () => {
    const output = await render(example("traefik"));

    await expectWellFormed(output);
    expect([output.warnings, output.paths.includes("traefik/traefik.nomad.hcl")]).toEqual([[], false]);
  });

  it("say the same in TOML and YAML", async () => {
    const settings = {
      tls: { source: "acme", email: "ops@example.com" },
      entrypoints: { web: { port: 80, redirectToHttps: true } },
    };
    const [toml, yaml] = await Promise.all(
      ["toml", "yaml"].map((format) => render(withTraefik({ format, ...settings }))),
    );

    expect(yaml.yaml("traefik/traefik.yml")).toEqual(await toml.data("traefik/traefik.toml"));
  });

  it("with ACME, run one Traefik and have the API's router ask for the certificate", async () => {
    const output = await render(withTraefik({ tls: { source: "acme", email: "ops@example.com" } }));

    expect((await jobIn(output, "traefik/traefik.nomad.hcl")).job.type).toBe("service");
    expect(output.text("boundary/controller.nomad.hcl")).toContain("routers.boundary-api.tls.certresolver=acme");
  });

  it.each([
    ["http://nomad.example.com:4646", 'address = "http://nomad.example.com:4646"'],
    ["https://nomad.example.com:4646", "/api.sock"],
  ])("reach %s from the job with no CA", async (address, expected) => {
    expect((await render(withTraefik({}, {}, { nomad: { address } }))).text("traefik/traefik.nomad.hcl")).toContain(
      expected,
    );
  });

  it("tell Boundary which networks to trust", async () => {
    const output = await render(withTraefik({ trustedCidrs: ["10.0.2.0/24"] }));
    const [api] = (await configIn(output, "boundary/controller.nomad.hcl")).listener.tcp;

    expect(api.x_forwarded_for_authorized_addrs).toEqual(["10.0.2.0/24"]);
  });
});

describe("a Traefik topology", () => {
  it.each([
    ["traefik/entrypoint-clash", "entrypoints.ssh.port", { entrypoints: { ssh: { port: 9202 } } }],
    ["traefik/entrypoint-clash", "entrypoints.websecure", { entrypoints: { websecure: { port: 8443 } } }],
    ["traefik/tls-source", "tls.keyFile", { tls: { source: "files", certFile: "/tls/cert.pem" } }],
    ["traefik/tls-source", "tls.email", { tls: { email: "ops@example.com" } }],
    ["traefik/version", "version", { version: "2.11.1" }],
    ["boundary/forwarded-for", "trustedCidrs[0]", { trustedCidrs: ["0.0.0.0/0"] }],
  ])("is refused with %s at %s", async (rule, path, traefik) => {
    expect(await refusalOf(withTraefik(traefik))).toMatchObject([{ rule, path: `traefik.${path}` }]);
  });

  it("is refused without Boundary", async () => {
    expect(ruleIds(await refusalOf({ traefik: {} }))).toEqual(["traefik/needs-boundary"]);
  });

  it("is warned of ACME on another port than 443", async () => {
    const { warnings } = await render(
      withTraefik({ tls: { source: "acme", email: "a@example.com" } }, { api: { port: 8443 } }),
    );

    expect(ruleIds(warnings)).toEqual(["traefik/acme-port"]);
  });

  it("is warned of the restart that a new worker needs, unless it takes a spare entrypoint", async () => {
    const sized = (count, spare) => topology({ workers: { eu: pool({ count, spare }) } });

    expect(ruleIds(await changeWarnings(sized(1, 0), sized(2, 0)))).toEqual(["traefik/restart"]);
    expect(await changeWarnings(sized(1, 1), sized(2, 0))).toEqual([]);
  });

  it("comes from an interview that adds Boundary, and asks only about the chosen certificate", async () => {
    const { topology: written, asked } = await interview(["traefik"], {
      "Boundary's DNS name": "boundary.example.com",
      "Vault's address": "https://vault.example.com",
      "Nomad job for Traefik": false,
      "certificate come from": "files",
    });

    expect(written.traefik).toMatchObject({
      job: false,
      hasApiEntrypoint: true,
      tls: { keyFile: "/etc/traefik/tls/key.pem" },
    });
    expect(asked.join()).not.toContain("ACME");
  });
});
