import { expect } from "vitest";
import { probeAuth } from "../../../generators/probe-auth/generator.ts";

/** The model of these apps, without the cost of rendering and linting their charts. */
export function modelOf(apps, environment) {
  const context = { models: { app: { environment, clusters: new Map() } }, report: expect.fail };
  return probeAuth.model(probeAuth.schema.parse(apps), context);
}
