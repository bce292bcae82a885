import ipaddr from "ipaddr.js";

/** Left to itself, ipaddr.js finds the family by trying one and catching the error. */
export const familyOf = (text: string): typeof ipaddr.IPv4 | typeof ipaddr.IPv6 =>
  text.includes(":") ? ipaddr.IPv6 : ipaddr.IPv4;

export function networkContains(network: string, address: string): boolean {
  const range = familyOf(network).parseCIDR(network);
  const parsed = familyOf(address).parse(address);
  return parsed.kind() === range[0].kind() && parsed.match(range);
}

export function networksOverlap(first: string, second: string): boolean {
  return networkContains(first, addressIn(second, 0)) || networkContains(second, addressIn(first, 0));
}

/** The address `offset` places after the start of `network`. */
export function addressIn(network: string, offset: number): string {
  const bytes = familyOf(network).parseCIDR(network)[0].toByteArray();
  let carry = offset;
  for (let index = bytes.length - 1; index >= 0; index--) {
    carry += bytes[index] ?? 0;
    bytes[index] = carry % 256;
    carry = Math.floor(carry / 256);
  }
  return ipaddr.fromByteArray(bytes).toString();
}

/** `host:port`, with brackets around an IPv6 address. */
export function hostAndPort(host: string, port: number): string {
  return host.includes(":") ? `[${host}]:${port}` : `${host}:${port}`;
}

export function hostOf(url: string): string {
  return new URL(url).hostname.replace(/^\[|\]$/g, "");
}

/** The port of an http:// or https:// address, whether or not it is written. */
export function portOf(url: string): number {
  const { port, protocol } = new URL(url);
  return Number(port || (protocol === "http:" ? 80 : 443));
}
