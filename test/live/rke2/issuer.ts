import { createPublicKey, sign } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { folderWith } from "../../support/folders.ts";
import { succeed } from "../../support/programs.ts";

const encoded = (data) => Buffer.from(JSON.stringify(data)).toString("base64url");

/** An OIDC provider on loopback, at which every path is an issuer. */
export async function startIssuer() {
  const cwd = folderWith();
  const subject = ["-subj", "/CN=issuer", "-addext", "subjectAltName=IP:127.0.0.1"];
  await succeed(
    "openssl",
    ["req", "-x509", "-newkey", "rsa:2048", "-nodes", "-keyout", "key", "-out", "cert", ...subject],
    { cwd },
  );
  const [key, cert] = ["key", "cert"].map((name) => readFileSync(join(cwd, name), "utf8"));
  const keys = [{ ...createPublicKey(key).export({ format: "jwk" }), kid: "1", alg: "RS256", use: "sig" }];
  const origin = "https://127.0.0.1:8443";
  const server = createServer({ key, cert }, ({ url }, response) => {
    const discovery = {
      issuer: origin + url.replace("/.well-known/openid-configuration", ""),
      jwks_uri: `${origin}/keys`,
    };
    response.setHeader("content-type", "application/json").end(JSON.stringify(url === "/keys" ? { keys } : discovery));
  });
  await once(server.listen(8443, "127.0.0.1"), "listening");
  return {
    origin,
    certificate: cert,
    token: (realm, claims) => {
      const payload = {
        iss: `${origin}/${realm}`,
        aud: "kubernetes",
        exp: Math.floor(Date.now() / 1000) + 3600,
        ...claims,
      };
      const signed = `${encoded({ alg: "RS256", kid: "1" })}.${encoded(payload)}`;
      return `${signed}.${sign("sha256", Buffer.from(signed), key).toString("base64url")}`;
    },
    stop: () => server.close().closeAllConnections(),
  };
}
