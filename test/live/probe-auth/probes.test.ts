import { once } from "node:events";
import { createServer } from "node:http";
import { beforeAll, expect, it, onTestFinished } from "vitest";
import { describeWith, succeed, until } from "../../support/programs.ts";
import { chartOf, modes, serverOf, template, withPassword } from "./chart.ts";
import { imageOf, stockConfig } from "./images.ts";
import { podNeeds, runTestPod, startPod } from "./pod.ts";

const servers = ["httpd", "httpd-alpine", "php-apache"];
// Long enough for base64 to wrap.
const password = ` a: "b" \\n $HOME é 'and' enough text to pass fifty-seven bytes `;
const all = (passes) => ({ startup: passes, readiness: passes, liveness: passes });
const charts = {};

/** A generous timeout, so that a busy machine fails no probe. */
const rendered = (server, values) =>
  template(charts[server], { probesTimeout: 30, service: { port: 8080 }, ...values });

describeWith(podNeeds, "the chart's probes against Apache", () => {
  beforeAll(async () => {
    for (const server of servers) charts[server] = await chartOf({ image: "example.com/site:1", server });
  });

  // Only exec depends on the image's client, so each other mode takes one layout.
  const others = modes.filter((mode) => mode !== "exec").map((mode, index) => [servers.at(-index), mode]);

  it.each([...servers.map((server) => [server, "exec"]), ...others])(
    "%s in %s mode passes every probe and the chart's test",
    async (server, mode) => {
      const objects = await rendered(server, withPassword(password, { probes: { mode } }));
      const image = imageOf(server);
      const pod = await startPod(objects, image);
      expect(await pod.probes()).toEqual(all(true));
      expect((await runTestPod(objects, image)).output).toBe("GET / gave 401 without credentials and 200 with them.\n");
      expect(await pod.status("/", { as: `probe:${password}` })).toBe(200);
      expect((await pod.exec(["id", "-u"])).stdout).toBe(server === "httpd-alpine" ? "82\n" : "33\n");
    },
  );

  it("fails every probe in header mode with a wrong password", async () => {
    const header = { probes: { mode: "header" } };
    const pod = await startPod(await rendered("httpd", withPassword(password, header)), imageOf("httpd"));
    expect(await pod.probes(serverOf(await rendered("httpd", withPassword("wrong", header))))).toEqual(all(false));
  });

  /** An image that enforces basic auth itself, on port 8080. */
  async function externalImage(server, without) {
    const users = await succeed("htpasswd", ["-niB", "probe"], { input: password });
    const guard =
      "<Location />\nAuthType Basic\nAuthName x\nAuthUserFile /etc/users\nRequire valid-user\n</Location>\n";
    const config =
      stockConfig.replace("Listen 80", "Listen 8080").replaceAll("/usr/local/apache2/logs", "/tmp") + guard;
    const main = server === "php-apache" ? "etc/apache2/apache2.conf" : "usr/local/apache2/conf/httpd.conf";
    const files = {
      [main]: config.replace("DocumentRoot htdocs", "DocumentRoot /usr/local/apache2/htdocs"),
      "etc/users": users,
    };
    return imageOf(server, { files: { ...files, "usr/local/apache2/htdocs/index.html": "home\n" }, without });
  }
  const external = { server: "external", existingSecret: "mine", writablePaths: ["/tmp"] };

  it.each([
    ["bash", "httpd"],
    ["wget", "httpd-alpine"],
    ["curl", "php-apache"],
  ])("logs in to an external server with %s, and turns unready on a wrong password", async (client, server) => {
    const image = await externalImage(server, client === "curl" ? ["bash"] : []);
    const objects = await rendered(server, external);
    const pod = await startPod(objects, image, { mine: { password } });
    expect(await pod.probes()).toEqual(all(true));

    pod.changeSecret("mine", { password: "wrong" });
    expect(await pod.probes()).toEqual({ startup: false, readiness: false, liveness: true });
    expect((await pod.readiness()).output).toBe(
      'GET / gave 401: the server does not accept the password of "probe".\n',
    );
    const strict = await rendered(server, { ...external, probes: { liveness: { authenticate: true } } });
    expect(await pod.probes(serverOf(strict))).toEqual(all(false));
    expect((await runTestPod(objects, image, { mine: { password: "wrong" } })).status).toBe(1);

    await pod.stop();
    expect(await pod.probes()).toEqual(all(false));
  });

  it("says so when the image has no client", async () => {
    const pod = await startPod(await rendered("httpd", withPassword("x")), imageOf("httpd", { without: ["bash"] }));
    expect(await pod.readiness()).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("none of curl, bash and wget"),
    });
  });

  it.each(servers)("fails on a redirect in %s, and takes the password nowhere else", async (server) => {
    const visits = [];
    const elsewhere = createServer((request, response) => response.end(String(visits.push(request.url))));
    await once(elsewhere.listen(9090, "127.0.0.1"), "listening");
    onTestFinished(() => void elsewhere.close());
    const values = { probes: { path: "/old" }, apache: { extraConfig: "Redirect /old http://127.0.0.1:9090/" } };
    const pod = await startPod(await rendered(server, withPassword(password, values)), imageOf(server));
    expect(await pod.readiness()).toMatchObject({ status: 1, stderr: expect.stringContaining("gave 302") });
    expect(visits).toEqual([]);
  });

  it.each(servers)("sends the host and the protocol in %s, and ignores a proxy in the environment", async (server) => {
    const extraConfig = `<If "%{HTTP_HOST} != 'www.example.com' || %{HTTP:X-Forwarded-Proto} != 'https'">\nRequire all denied\n</If>`;
    const objects = await rendered(
      server,
      withPassword("x", { probes: { host: "www.example.com", forwardedProto: "https" }, apache: { extraConfig } }),
    );
    const pod = await startPod(objects, imageOf(server));
    const proxy = ["/host/bin/env", "http_proxy=http://127.0.0.1:9", "no_proxy=www.example.com"];
    expect((await pod.exec([...proxy, ...serverOf(objects).readinessProbe.exec.command])).status).toBe(0);
    expect(await pod.status("/", { as: "probe:x" })).toBe(403);
  });

  it("fails the chart's test on a site that is open", async () => {
    const image = imageOf("httpd");
    const open = await rendered("httpd", { htpasswd: false });
    expect(await (await startPod(open, image)).probes()).toEqual(all(true));
    expect((await runTestPod(open, image)).status).toBe(0);
    expect((await runTestPod(await rendered("httpd", withPassword("x")), image)).stderr).toContain(
      "200 without credentials",
    );
  });

  it.each(["httpd", "httpd-alpine"])("takes up a rotated password in a running %s pod", async (server) => {
    // The newline is what `echo` leaves in a Secret.
    const pod = await startPod(await rendered(server, { existingSecret: "mine" }), imageOf(server), {
      mine: { password: "old\n" },
    });
    expect(await pod.status("/", { as: "probe:old" })).toBe(200);

    pod.changeSecret("mine", { password: "é".repeat(37) });
    await until("the refusal", () => pod.log().includes("over 72 bytes"), pod);
    expect(await pod.status("/", { as: "probe:old" })).toBe(200);

    pod.changeSecret("mine", { password });
    await until("the new password", async () => (await pod.readiness()).status === 0, pod);
    expect(await pod.status("/", { as: "probe:old" })).toBe(401);

    // The images' stop signal, which a shell would otherwise ignore.
    await pod.running[1].stop("SIGWINCH");
    expect(pod.log()).not.toContain("HOME");
  });

  it("keeps an old pod in header mode ready while a new password rolls out", async () => {
    const values = withPassword("old", { probes: { mode: "header" }, siteUsers: { existingSecret: "users" } });
    const pod = await startPod(await rendered("httpd", values), imageOf("httpd"), { users: { htpasswd: "" } });
    pod.changeSecret("site", { password: "new" });
    pod.changeSecret("users", { htpasswd: await succeed("htpasswd", ["-nbB", "ann", "hers"]) });
    await until("the new user", async () => (await pod.status("/", { as: "ann:hers" })) === 200, pod);
    expect(await pod.probes()).toEqual(all(true));
  });
});
