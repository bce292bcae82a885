/** Text that a tool replaces before the manifest is applied, or that the reader is meant to. */
const placeholder =
  /\$|\{\{|#\{|<[^<>]*>|\[[^[\]]*\]|%\w+%|@\w+@|__\w+__|^(\w+ +)?([A-Z][A-Z0-9]*[_-][A-Z0-9_-]+|[A-Z]+|[xX*.]+)$/;

const isBase64 = (token: string): boolean => /^[A-Za-z0-9+/]+={0,2}$/.test(token);
const decoded = (token: string): string => Buffer.from(token, "base64").toString("latin1");

function tokenFault(token: string): string | undefined {
  if (token === "") return "Nothing follows the word Basic.";
  if (token.includes(":")) return "The user and password are not encoded as base64.";
  if (!isBase64(token)) return "What follows the word Basic is not base64.";
  const pair = decoded(token);
  if (/^Basic /i.test(pair)) return "The word Basic was encoded along with the user and password.";
  if (!pair.includes(":")) return "The token does not decode to user:password.";
  if (/[\r\n]$/.test(pair)) return "The password was encoded with a newline at its end, as `echo` adds.";
  if (/%!s\(|<nil>|<no value>/.test(pair)) return "A template encoded a number or a missing value in place of text.";
  return undefined;
}

/** What is wrong with an Authorization header that is meant to be Basic. It never repeats the value. */
export function basicHeaderFault(value: string): string | undefined {
  const trimmed = value.trim();
  if (placeholder.test(trimmed)) return undefined;
  const token = /^Basic(?:\s+|$)(.*)$/is.exec(trimmed)?.[1];
  if (token !== undefined)
    return /[\r\n]/.test(value) ? "The value holds a line break, so the kubelet cannot send it." : tokenFault(token);
  if (/^Basic:/i.test(trimmed)) return "A space must follow the word Basic, not a colon.";
  // Other schemes, and bare API keys, are not ours to judge.
  if (!isBase64(trimmed)) return undefined;
  if (/^Basic /i.test(decoded(trimmed))) return "The word Basic was encoded along with the user and password.";
  return /^[\w.@+-]{3,}:[ -~]{3,}\n?$/.test(decoded(trimmed))
    ? "The word Basic is missing before the token."
    : undefined;
}
