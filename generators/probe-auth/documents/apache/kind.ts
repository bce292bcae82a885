import type { Directive } from "../../../../lib/formats/apache.ts";
import type { DocumentKind } from "../../../../lib/rules/document.ts";

/** A key path is a directive's index, then its index in each section on the way down. */
export const apacheConfig: DocumentKind<readonly Directive[]> = { name: "Apache configuration", isJudgedAlone: true };
