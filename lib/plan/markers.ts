export const markers = {
  start: "<<<<<<< your edit (keelson)",
  middle: "=======",
  end: ">>>>>>> newly generated (keelson)",
} as const;

/** The line of the first of Keelson's own markers. Other tools' markers do not count. */
export function conflictLine(text: string): number | undefined {
  if (!text.includes("(keelson)")) return undefined;
  return text.split("\n").findIndex((line) => line === markers.start || line === markers.end) + 1 || undefined;
}
