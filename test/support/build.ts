import { execSync } from "node:child_process";

/** Tests that go through the front doors run the bundle, so it must be fresh. */
export default function build() {
  execSync("npm run --silent build", { stdio: "inherit" });
}
