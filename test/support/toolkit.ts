import { wholeToolkit } from "../../generators/toolkit.ts";

export const toolkit = await wholeToolkit();
export const { generators } = toolkit;
