import text from "./releases.txt?raw";
import { isBefore, releaseLineOf } from "./version-order.ts";

export { chartVersionForm, isBefore, releaseLineOf } from "./version-order.ts";

/** A line for each release, oldest first: its version, then the tags of its three images. */
const rows = text.match(/^\d.*/gm)?.map((line) => line.split("\t")) ?? [];

/** Every release that Keelson knows, oldest first. */
export const knownReleases: readonly string[] = rows.map(([version = ""]) => version);

/** The releases that a span of a key list stands for, such as 1.8.7-1.8.16. */
export function releasesIn(span: string): readonly string[] {
  const [first = "", last = first] = span.split("-");
  return knownReleases.slice(knownReleases.indexOf(first), knownReleases.indexOf(last) + 1);
}

/** The newest release of each line, newest first. */
export const chartVersions: readonly string[] = [
  ...new Map(knownReleases.map((version) => [releaseLineOf(version), version])).values(),
].toReversed();

export const [newestRelease = ""] = chartVersions;
export const oldestLine = releaseLineOf(knownReleases[0] ?? "");

/** The control plane's releases have had the chart's numbers since this one. */
export const firstJointRelease = "0.33.0";

export const isOlderThanKnown = (version: string): boolean =>
  isBefore(`${releaseLineOf(version)}.0`, `${oldestLine}.0`);

/** The known release whose lists stand for those of a version: itself, or else the one before it. */
export function judgedAs(version: string): string {
  if (knownReleases.includes(version)) return version;
  const [release = ""] = version.split("-");
  return knownReleases.findLast((known) => !isBefore(release, known)) ?? knownReleases[0] ?? "";
}

export function isNewerThanKnown(version: string): boolean {
  const known = judgedAs(version);
  return chartVersions.includes(known) && isBefore(known, version);
}

/** By their keys under `global`. */
export type DefaultImages = Readonly<Record<"image" | "imageK8S" | "imageConsulDataplane", string>>;

/** The images that a release runs. For a version that Keelson does not know, those of the release before it. */
export function defaultImages(version: string): DefaultImages {
  const [, consul, controlPlane, dataplane] = rows[knownReleases.indexOf(judgedAs(version))] ?? [];
  return {
    image: `hashicorp/consul:${consul}`,
    imageK8S: `hashicorp/consul-k8s-control-plane:${controlPlane}`,
    imageConsulDataplane: `hashicorp/consul-dataplane:${dataplane}`,
  };
}
