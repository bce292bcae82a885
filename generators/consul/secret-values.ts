import { leavesOf } from "../../lib/topology/key-path.ts";
import type { KeyPath, Mapping } from "../../lib/topology/key-path.ts";

/** Keys that take a secretName and a secretKey, and their likely misspellings. */
const reference =
  /(^|\.)(gossipEncryption|caKey|enterpriseLicense|(bootstrap|replication|partition|acl\w*|\w+ACL)Token)(\.(key|value|token|secret|license))?$/;
const variable = /\.extraEnvironmentVars\.\w*(TOKEN|PASSWORD|SECRET|LICENSE|SECRET_ACCESS_KEY|API_KEY|PRIVATE_KEY)$/i;
const agentSecret =
  /"(encrypt|token|(acl_\w*|secret_)(token|id)|private_?key|secret_access_key)"\s*:\s*"[^"]|"tokens"\s*:\s*\{\s*"/i;
const gossipKey = /^([\w+/]{43}=|[\w+/]{22}==)$/;
const token = /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

function isSecret(path: string, value: unknown): boolean {
  if (JSON.stringify(value)?.includes("PRIVATE KEY-----")) return true;
  if (!["string", "number"].includes(typeof value) || value === "") return false;
  const text = String(value);
  // secretKey names a key within a Secret, and is easily taken for the place to put the secret.
  if (path.endsWith(".secretKey")) return gossipKey.test(text) || token.test(text);
  if (/\.(extraConfig|additionalConfig)$/.test(path)) return agentSecret.test(text);
  return reference.test(path) || variable.test(path);
}

/** The keys of a pass-through that hold a secret's value. */
export function secretPaths(values: Mapping): KeyPath[] {
  return leavesOf(values).flatMap(([path, value]) => (isSecret(path.join("."), value) ? [path] : []));
}
