export const markers = {
  start: "<<<<<<< your edit (keelson)",
  middle: "=======",
  end: ">>>>>>> newly generated (keelson)",
} as const;

const escaped = (marker: string): string => marker.replace(/[()]/g, "\\$&");
const hunk = new RegExp(
  `^${escaped(markers.start)}\\n([^]*?)^${markers.middle}\\n([^]*?)^${escaped(markers.end)}\\n`,
  "gm",
);

/** The text with each conflict settled for one side. */
export function sideOf(text: string, side: "yours" | "generated"): string {
  return text.replace(hunk, side === "yours" ? "$1" : "$2");
}

/** The line of the first of Keelson's own markers. Other tools' markers do not count. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes("(keelson)")) return undefined;
  return text.split("\n").findIndex((line) => line === markers.start || line === markers.end) + 1 || undefined;
}
