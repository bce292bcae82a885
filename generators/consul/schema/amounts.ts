import * as z from "../../../lib/lazy-zod.ts";
import { word } from "../../../lib/topology/fields.ts";

export const cpu = word(/^([1-9]\d*m|[1-9]\d*(\.\d+)?|0\.\d*[1-9])$/, "a number of cores such as 2, 0.5 or 500m");
export const bytes = word(/^[1-9]\d*(\.\d+)?[MGT]i?$/, "a size such as 600Mi or 10Gi");

export const amounts = (
  defaultCpu: string,
  defaultMemory: string,
): z.ZodObject<Record<"cpu" | "memory", z.ZodDefault<z.ZodString>>> =>
  z.strictObject({
    cpu: cpu.default(defaultCpu).describe("Cores."),
    memory: bytes.default(defaultMemory).describe("Memory."),
  });
